// Generated from go/internal/page by `go test -C go ./internal/page -update`. Do not edit.

export const viewVersion = 1;

export const binaryOperations = [
  "overview",
  "connections",
  "save",
  "testForm",
  "readString",
  "coverage",
  "test",
  "setAccess",
  "duplicate",
  "remove",
  "scan",
  "settings",
  "activity",
  "diagnose",
  "changes",
  "changedRows",
  "previewUndo",
  "undo",
  "neighbours",
  "health",
  "cleanUp",
  "checkUpdate",
  "tables",
  "describeTable",
  "run",
  "history",
  "exportFiles",
  "importFile",
] as const;

export interface BinaryOperations {
  overview: { request: Partial<OverviewRequest>; reply: Overview };
  connections: { request: Partial<Record<string, never>>; reply: Workspace };
  save: { request: Partial<SaveRequest>; reply: Saved };
  testForm: { request: Partial<TestFormRequest>; reply: TestResult };
  readString: { request: Partial<StringRequest>; reply: Reading };
  coverage: { request: Partial<CoverageRequest>; reply: Coverage };
  test: { request: Partial<SourceRequest>; reply: TestResult };
  setAccess: { request: Partial<AccessRequest>; reply: Saved };
  duplicate: { request: Partial<DuplicateRequest>; reply: Saved };
  remove: { request: Partial<ChangeRequest>; reply: Record<string, never> };
  scan: { request: Partial<ScanRequest>; reply: Scan };
  settings: { request: Partial<SomeSettings>; reply: Settings };
  activity: { request: Partial<ActivityRequest>; reply: Activity };
  diagnose: { request: Partial<Record<string, never>>; reply: Diagnosis };
  changes: { request: Partial<ChangesRequest>; reply: Changes };
  changedRows: { request: Partial<ChangedRowsRequest>; reply: RowsOfChange };
  previewUndo: { request: Partial<UndoRequest>; reply: UndoPreview };
  undo: { request: Partial<UndoRequest>; reply: Result };
  neighbours: { request: Partial<NeighboursRequest>; reply: Neighbourhood };
  health: { request: Partial<HealthRequest>; reply: Health };
  cleanUp: { request: Partial<CleanUpRequest>; reply: Finding[] };
  checkUpdate: { request: Partial<UpdateRequest>; reply: News };
  tables: { request: Partial<TablesRequest>; reply: Outline };
  describeTable: { request: Partial<DescribeRequest>; reply: TableOutline };
  run: { request: Partial<RunRequest>; reply: Ran };
  history: { request: Partial<HistoryRequest>; reply: PastSQL[] };
  exportFiles: { request: Partial<ExportRequest>; reply: Ran };
  importFile: { request: Partial<ImportRequest>; reply: Ran };
}

interface AccessRequest {
  source: string;
  revision: string;
  agreed: string;
  access: "read-only" | "ask" | "write";
}

export interface Activity {
  entries: LoggedCall[];
  truncated: boolean;
}

interface ActivityRequest {
  source: string;
  outcome: string;
  recent: boolean;
}

export interface BlockingSession {
  id: string;
  depth: number;
  isWaiting: boolean;
  blockedBy: string[];
  isGuess: boolean;
  summary?: Text;
  statement?: string;
  ending?: string;
}

export interface Browse {
  table: TableOutline;
  filters: Filter[];
  sort?: Sort;
  offset: number;
}

export interface Candidate {
  label: string;
  file: string;
  name: string;
  lacksPassword: boolean;
}

export interface Change {
  id: string;
  time: string;
  source: string;
  state: string;
  undoes?: string;
  undoneBy?: string;
  rows: number;
  tables: string[];
  statement: string;
}

interface ChangeRequest {
  source: string;
  revision: string;
}

export interface ChangedField {
  before?: Value;
  after?: Value;
}

export interface ChangedRow {
  event: "insert" | "update" | "delete";
  fields: ChangedField[];
}

export interface ChangedRows {
  table: string;
  columns: string[];
  rows: ChangedRow[];
}

interface ChangedRowsRequest {
  source: string;
  id: string;
  offset: number;
  reveal: boolean;
}

export interface Changes {
  changes: Change[];
  hasMore: boolean;
}

interface ChangesRequest {
  source: string;
  pages: number;
}

export interface Chart {
  labels: number[];
  series: number[];
  hasBars: boolean;
  positions?: number[];
}

export interface Choice {
  value: string;
  label: string;
}

interface CleanUpRequest {
  remove: boolean;
}

export interface Column {
  name: string;
  type?: string;
  origin?: ColumnOrigin;
}

export interface ColumnOrigin {
  schema: string;
  table: string;
  column: string;
}

export interface ColumnOutline {
  name: string;
  sql?: string;
  type: string;
}

export interface Connection {
  handle: string;
  env: string;
  access: "read-only" | "ask" | "write";
  origin: "declared" | "stored" | "discovered";
  file?: string;
  label: string;
  engine: Engine;
  place: string;
  database: string;
  tunnelled: boolean;
  options: string[];
  masks?: string;
  failure?: Failure;
  form: ConnectionForm;
}

export interface ConnectionForm {
  env: string;
  original: string;
  revision: string;
  dropOptions: boolean;
  candidate: number;
  candidateLabel: string;
  mise: boolean;
  url: string;
  type: string;
  host: string;
  port: string;
  database: string;
  user: string;
  password: string;
  passwordEnv: string;
  passwordRef: string;
  searchPath: string;
  sslMode: string;
  caFile: string;
  certFile: string;
  keyFile: string;
  sshHost: string;
  sshPort: string;
  sshAuth: string;
  sshKeyPath: string;
  sshProxyJump: string;
  sshUser: string;
  sshPassword: string;
  sshPassphrase: string;
  access: "read-only" | "ask" | "write";
  readTimeout: string;
  writeTimeout: string;
  keepWarm: boolean;
  maskLevel: string;
  maskedColumns: string;
  shownColumns: string;
  sshAnswers: string;
  replace: boolean;
  skipTest: boolean;
}

export interface Coverage {
  masks: MaskFields;
  columns: CoveredColumn[];
  truncated: boolean;
  notes: Text[];
  failure?: Failure;
  sshAnswers?: string;
}

interface CoverageRequest {
  env: string;
  original: string;
  revision: string;
  dropOptions: boolean;
  candidate: number;
  candidateLabel: string;
  mise: boolean;
  url: string;
  type: string;
  host: string;
  port: string;
  database: string;
  user: string;
  password: string;
  passwordEnv: string;
  passwordRef: string;
  searchPath: string;
  sslMode: string;
  caFile: string;
  certFile: string;
  keyFile: string;
  sshHost: string;
  sshPort: string;
  sshAuth: string;
  sshKeyPath: string;
  sshProxyJump: string;
  sshUser: string;
  sshPassword: string;
  sshPassphrase: string;
  access: "read-only" | "ask" | "write";
  readTimeout: string;
  writeTimeout: string;
  keepWarm: boolean;
  maskLevel: string;
  maskedColumns: string;
  shownColumns: string;
  sshAnswers: string;
  replace: boolean;
  skipTest: boolean;
  mask: string[];
  show: string[];
}

export interface CoveredColumn {
  name: string;
  reason: string;
  canBeListed: boolean;
}

interface DescribeRequest {
  source: string;
  schema: string;
  name: string;
}

export interface Diagnosis {
  findings: Finding[];
  cleanUpOffer?: Text;
}

interface DuplicateRequest {
  source: string;
  revision: string;
  agreed: string;
  env: string;
  replace: boolean;
}

export interface Engine {
  name: string;
  title: string;
  isFile: boolean;
  hasSearchPath: boolean;
}

interface ExportRequest {
  source: string;
  sql: string;
  browse?: Browse;
  maxRows: number;
  reveal: boolean;
  folder: string;
  upload: string;
  format: string;
}

export interface Failure {
  code: string;
  layer?: Text;
  text: Text;
}

export interface Field {
  name: string;
  label: string;
  secret?: boolean;
  value?: string;
}

export interface File {
  path: string;
  rows: number;
}

export interface Filter {
  column: string;
  test: string;
  value: string;
}

export interface Finding {
  ok: boolean;
  text: Text;
}

export interface Folder {
  path: string;
  title: string;
}

export interface Health {
  problems: Problem[];
  moreProblems: number;
  blocking: BlockingSession[];
  notSeen?: Text;
}

interface HealthRequest {
  source: string;
}

interface HistoryRequest {
  source: string;
  forget: boolean;
}

interface ImportRequest {
  source: string;
  folder: string;
  upload: string;
  table: string;
  reveal: boolean;
}

export interface Listing {
  heading: Text;
  lines: string;
  sentences?: Text[];
  count: Text;
}

export interface LoggedCall {
  time: string;
  source: string;
  origin: string;
  statement: string;
  kind?: string;
  decision: string;
  durationMs: number;
  rows: number;
  outcome: string;
  transaction?: string;
  renamedTo?: string;
  handle: string;
}

export interface MaskFields {
  maskLevel: string;
  maskedColumns: string;
  shownColumns: string;
}

export interface Neighbour {
  table: TableName;
  columns: string[];
  joined: number[];
  onDelete: string;
}

export interface Neighbourhood {
  table: TableName;
  columns: TableColumn[];
  parents: Neighbour[];
  children: Neighbour[];
  mayLackChildren: boolean;
}

interface NeighboursRequest {
  source: string;
  table: TableName;
}

export interface News {
  known: boolean;
  upgrade?: Upgrade;
}

export interface Notice {
  code: string;
  text: Text;
}

export interface Outline {
  tables: TableOutline[];
  isCut: boolean;
  highlighting: string;
}

export interface Overview {
  version: string;
  settings: Settings;
  pinned: SomeSettings;
  workspaces: Workspace[];
  engines: Engine[];
}

interface OverviewRequest {
  workspaces: Folder[];
}

export interface PastSQL {
  sql: string;
  time: string;
}

export interface Problem {
  kind: string;
  severity: string;
  evidence: Text;
  sql?: string;
  advice?: Text;
}

export interface Question {
  kind: string;
  topic?: string;
  destination?: string;
  failure?: Failure;
  remark?: Text;
  fields?: Field[];
  choices?: Choice[];
  review?: Review;
  engines?: Engine[];
}

export interface Ran {
  result: Result;
  failure?: Failure;
  notes: Text[];
  milliseconds: number;
  mayHaveChangedTables: boolean;
}

export interface Reading {
  label: string;
  engine: Engine;
  hasAccount: boolean;
  hasPassword: boolean;
  sslMode: string;
  searchPath: string;
  options: string[];
  readOnly: boolean;
}

export interface Result {
  source: Source;
  kind: string;
  sets?: Rowset[];
  notices?: Notice[];
  outcome?: Text;
  undo?: string;
  files?: File[];
  preview?: Text[];
}

export interface Review {
  lines?: Text[];
  tables?: ChangedRows[];
}

export interface RowsOfChange {
  tables: ChangedRows[];
  offset: number;
  perPage: number;
  total: number;
  omitted: Text[];
}

export interface Rowset {
  notices?: Notice[];
  table?: Table;
  cuts?: Notice[];
  affected?: number;
  insertId?: string;
  fate?: Text;
  isRolledBack?: boolean;
}

interface RunRequest {
  source: string;
  sql: string;
  browse?: Browse;
  maxRows: number;
  reveal: boolean;
}

interface SaveRequest {
  env: string;
  original: string;
  revision: string;
  dropOptions: boolean;
  candidate: number;
  candidateLabel: string;
  mise: boolean;
  url: string;
  type: string;
  host: string;
  port: string;
  database: string;
  user: string;
  password: string;
  passwordEnv: string;
  passwordRef: string;
  searchPath: string;
  sslMode: string;
  caFile: string;
  certFile: string;
  keyFile: string;
  sshHost: string;
  sshPort: string;
  sshAuth: string;
  sshKeyPath: string;
  sshProxyJump: string;
  sshUser: string;
  sshPassword: string;
  sshPassphrase: string;
  access: "read-only" | "ask" | "write";
  readTimeout: string;
  writeTimeout: string;
  keepWarm: boolean;
  maskLevel: string;
  maskedColumns: string;
  shownColumns: string;
  sshAnswers: string;
  replace: boolean;
  skipTest: boolean;
  agreed: string;
}

export interface Saved {
  handle: string;
  question?: Text;
  ignored?: Text;
  readOnly?: boolean;
  failure?: Failure;
  sshAnswers?: string;
}

export interface Scan {
  candidates: Candidate[];
  notes: Text[];
  hasMise: boolean;
}

interface ScanRequest {
  mise: boolean;
}

export interface Settings {
  enabled: boolean;
  showSidebarEntry: boolean;
  announceAccessPolicy: boolean;
  defaultMaxRows: number;
  exportDir: string;
}

export interface SomeSettings {
  enabled?: boolean;
  showSidebarEntry?: boolean;
  announceAccessPolicy?: boolean;
  defaultMaxRows?: number;
  exportDir?: string;
}

export interface Sort {
  column: string;
  isDescending: boolean;
}

export interface Source {
  handle: string;
  name?: string;
  label: string;
  access: "read-only" | "ask" | "write";
}

interface SourceRequest {
  source: string;
}

interface StringRequest {
  url: string;
}

export interface Table {
  columns: Column[];
  rows: (string | null)[][];
  formulas?: number[];
  chart?: Chart;
}

export interface TableColumn {
  name: string;
  type: string;
  isPrimary: boolean;
}

export interface TableName {
  schema: string;
  name: string;
}

export interface TableOutline {
  schema: string;
  name: string;
  sql: string;
  kind?: string;
  columns?: ColumnOutline[];
  key?: string[];
  rows?: number;
}

interface TablesRequest {
  source: string;
  withColumns: boolean;
}

interface TestFormRequest {
  env: string;
  original: string;
  revision: string;
  dropOptions: boolean;
  candidate: number;
  candidateLabel: string;
  mise: boolean;
  url: string;
  type: string;
  host: string;
  port: string;
  database: string;
  user: string;
  password: string;
  passwordEnv: string;
  passwordRef: string;
  searchPath: string;
  sslMode: string;
  caFile: string;
  certFile: string;
  keyFile: string;
  sshHost: string;
  sshPort: string;
  sshAuth: string;
  sshKeyPath: string;
  sshProxyJump: string;
  sshUser: string;
  sshPassword: string;
  sshPassphrase: string;
  access: "read-only" | "ask" | "write";
  readTimeout: string;
  writeTimeout: string;
  keepWarm: boolean;
  maskLevel: string;
  maskedColumns: string;
  shownColumns: string;
  sshAnswers: string;
  replace: boolean;
  skipTest: boolean;
  tunnelOnly: boolean;
}

export interface TestResult {
  milliseconds: number;
  failure?: Failure;
  ignored?: Text;
  readOnly?: boolean;
  sshAnswers?: string;
}

export interface Text {
  en: string;
  zh: string;
}

export interface UndoPreview {
  source: Source;
  review: Review;
}

interface UndoRequest {
  source: string;
  id: string;
}

interface UpdateRequest {
  now: boolean;
}

export interface Upgrade {
  version: string;
  spec: string;
  command: string;
  notesUrl: string;
}

export interface Value {
  text?: string;
  isCut?: boolean;
  isExpression?: boolean;
}

export interface View {
  version: number;
  failure?: Failure;
  result?: Result;
  listing?: Listing;
  saved?: Source;
  notes?: Text[];
}

export interface Workspace {
  path: string;
  title: string;
  connections: Connection[];
  notes: Text[];
}
