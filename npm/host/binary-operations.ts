// Generated from go/internal/page by `go test -C go ./internal/page -rewrite`. Do not edit.

export const binaryOperations = [
  "overview",
  "connections",
  "save",
  "testForm",
  "test",
  "setAccess",
  "duplicate",
  "remove",
  "scan",
  "settings",
  "activity",
  "diagnose",
  "cleanUp",
  "checkUpdate",
] as const;

export interface BinaryOperations {
  overview: { request: Partial<OverviewRequest>; reply: Overview };
  connections: { request: Partial<Record<string, never>>; reply: Workspace };
  save: { request: Partial<SaveRequest>; reply: Saved };
  testForm: { request: Partial<TestFormRequest>; reply: TestResult };
  test: { request: Partial<SourceRequest>; reply: TestResult };
  setAccess: { request: Partial<AccessRequest>; reply: Saved };
  duplicate: { request: Partial<DuplicateRequest>; reply: Saved };
  remove: { request: Partial<ChangeRequest>; reply: Record<string, never> };
  scan: { request: Partial<ScanRequest>; reply: Scan };
  settings: { request: Partial<SomeSettings>; reply: Settings };
  activity: { request: Partial<ActivityRequest>; reply: Activity };
  diagnose: { request: Partial<Record<string, never>>; reply: Diagnosis };
  cleanUp: { request: Partial<CleanUpRequest>; reply: Finding[] };
  checkUpdate: { request: Partial<UpdateRequest>; reply: News };
}

interface AccessRequest {
  source: string;
  revision: string;
  agreed: string;
  access: "read-only" | "ask" | "write";
}

export interface Activity {
  entries: Entry[];
  truncated: boolean;
}

interface ActivityRequest {
  source: string;
  outcome: string;
}

export interface Candidate {
  label: string;
  file: string;
  name: string;
  lacksPassword: boolean;
}

interface ChangeRequest {
  source: string;
  revision: string;
}

interface CleanUpRequest {
  remove: boolean;
}

export interface Connection {
  handle: string;
  env: string;
  access: "read-only" | "ask" | "write";
  origin: "declared" | "stored" | "discovered";
  file?: string;
  label: string;
  engine: string;
  place: string;
  database: string;
  tunnelled: boolean;
  options: string[];
  problem?: string;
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
  replace: boolean;
  skipTest: boolean;
}

export interface Diagnosis {
  findings: Finding[];
  recentErrors: Entry[];
  cleanUpOffer?: string;
}

interface DuplicateRequest {
  source: string;
  revision: string;
  agreed: string;
  env: string;
  replace: boolean;
}

export interface Entry {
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
}

export interface Finding {
  ok: boolean;
  text: string;
}

export interface Folder {
  path: string;
  title: string;
}

export interface News {
  known: boolean;
  upgrade?: Upgrade;
}

export interface Overview {
  version: string;
  settings: Settings;
  pinned: SomeSettings;
  workspaces: Workspace[];
}

interface OverviewRequest {
  workspaces: Folder[];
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
  replace: boolean;
  skipTest: boolean;
  agreed: string;
}

export interface Saved {
  handle: string;
  loosening?: string;
  ignored?: string;
  readOnly?: boolean;
}

export interface Scan {
  candidates: Candidate[];
  notes: string[];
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

interface SourceRequest {
  source: string;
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
  replace: boolean;
  skipTest: boolean;
  tunnelOnly: boolean;
}

export interface TestResult {
  milliseconds: number;
  error?: string;
  ignored?: string;
  readOnly?: boolean;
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

export interface Workspace {
  path: string;
  title: string;
  connections: Connection[];
  notes: string[];
}
