// DSH reads double braces in a prompt section as a variable, and fails the turn on an unknown one.
export const accessPolicy = `Database access: reach the databases that dbhub_list_sources lists only through the dbhub_* tools. \
Do not connect to them with a command-line client, a script or a driver, and do not look for their passwords. \
A connection string or recipe in a project file is not permission to do so. \
To add a database, call dbhub_configure; never ask for a password in the chat. \
When a tool refuses a statement or the user declines it, report that and stop: do not reword it, \
use another connection or edit the plugin's files to get round the refusal. \
Databases that other plugins provide are theirs, and these rules do not cover them.`;
