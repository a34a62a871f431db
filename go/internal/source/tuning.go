package source

import (
	"slices"
	"strings"
)

// tuningKeys only tune a pool or a driver, so they are dropped in silence. They are spelled as Normalize gives them.
var tuningKeys = []string{
	// Pools.
	`pool pooling poolsize minpoolsize maxpoolsize minimumpoolsize maximumpoolsize maxoverflow pooltimeout poolrecycle
	poolpreping poolmaxconns poolminconns poolminidleconns poolmaxconnlifetime poolmaxconnlifetimejitter
	poolmaxconnidletime poolhealthcheckperiod poolblockingperiod connectionlimit connectionlifetime connmaxage
	connectionidlelifetime connectionidletimeout connectionpruninginterval connectionreset noresetonclose maxidle
	maxidletime maxlifetime idletimeout maxconnectionlifetime maxidleconnectionlifetime initialsize maxsize queuelimit
	waitforconnections checkouttimeout reapingfrequency loadbalancetimeout pgbouncer poolmode supa enlist multiplexing`,
	// The network, and trying again.
	`timeout connecttimeout connectiontimeout logintimeout dialtimeout sockettimeout readtimeout writetimeout
	commandtimeout defaultcommandtimeout defaulttimeout querytimeout requesttimeout cancellationtimeout
	cancelsignaltimeout waittimeout interactivetimeout netreadtimeout netwritetimeout keepalive keepalives
	keepalivesidle keepalivesinterval keepalivescount enablekeepalive tcpkeepalive tcpkeepalivetime tcpkeepalivesidle
	tcpkeepalivesinterval tcpkeepalivescount tcpusertimeout tcpnodelay reconnect autoreconnect autoreconnectforpools
	maxreconnects initialtimeout failoverreadonly connectretrycount connectretryinterval checkconnliveness
	rejectreadonly multisubnetfailover transparentnetworkipresolution loadbalancehosts compress usecompression
	sslcompression sslsni sslnegotiation packetsize maxallowedpacket readbuffersize writebuffersize
	allowpublickeyretrieval allownativepasswords persistsecurityinfo`,
	// How statements are sent, and rows fetched.
	`preparedstatements preparethreshold preparedstatementcachequeries preparedstatementcachesizemib preferquerymode
	preparedstatementcachesize statementcachesize statementcachecapacity statementcachemode descriptioncachecapacity
	defaultqueryexecmode prefersimpleprotocol binaryparameters binarytransfer maxautoprepare autoprepareminusages
	cacheprepstmts prepstmtcachesize prepstmtcachesqllimit useserverprepstmts cachecallablestmts
	cacheresultsetmetadata cacheserverconfiguration uselocalsessionstate uselocaltransactionstate elidesetautocommits
	maintaintimestats rewritebatchedstatements rewritebatchedinserts usebulkstmts allowmultiqueries multistatements
	multiplestatements interpolateparams allowuservariables usecursorfetch defaultfetchsize defaultrowfetchsize
	selectmethod responsebuffering multipleactiveresultsets marsconnection sendstringparametersasunicode stringtype
	readonlymode readonlypropagatestoserver useinformationschema nullcatalogmeanscurrent nullnamepatternmatchesall`,
	// How values become the application's own types. We show them as the server prints them.
	`parsetime timetruncate tinyint1isbit tinyint1isbool treattinyasboolean zerodatetimebehavior allowzerodatetime
	convertzerodatetime uselegacydatetimecode usejdbccomplianttimezoneshift usetimezone preserveinstants
	forceconnectiontimezonetosession datestrings decimalnumbers supportbignumbers bignumberstrings guidformat oldguids
	binaryguid datetimekind datetimeformat datestringformat timeformat columnswithalias useoldaliasmetadatabehavior`,
	// Character sets that the driver or the server converts.
	`useunicode characterencoding charactersetresults characterset charset encoding clientencoding`,
	// Labels and logs.
	`applicationname fallbackapplicationname appname app programname workstationid wsid connectionattributes
	serverversion assumeminserverversion version log loglevel loggerlevel logger profilesql includeerrordetail`,
	// How SQLite waits, caches and writes its file.
	`busytimeout cache cachesize journal journalmode journalsizelimit synchronous sync txlock transactionmode mutex
	tempstore mmapsize walautocheckpoint uri checksamethread failifmissing`,
}

// usualValues are options that are dropped in silence only when they say what holds anyway.
var usualValues = []struct{ keys, values string }{
	{"autocommit standardconformingstrings", "true on 1"},
	{"charactersetclient charactersetconnection", "utf8 utf8mb3 utf8mb4"},
	{"loc", "local auto"},
	{"columnencryptionsetting", "disabled"},
	{"userinstance allowloadlocalinfile allowallfiles localinfile", "false 0"},
}

// unhonouredKeys are common options that carry meaning and are not honoured.
// They are listed only so that they can be named even where they follow a password.
const unhonouredKeys = `autocommit standardconformingstrings backslashquote sessionreplicationrole sqlselectlimit
	sqllogbin servertimezone connectiontimezone loc language currentlanguage columnencryptionsetting userinstance
	hostnameincertificate serverspn isolationlevel clientfoundrows useaffectedrows allowloadlocalinfile allowallfiles
	localinfile createdatabaseifnotexist allowcleartextpasswords`

func isTuning(o Option) bool {
	key := Normalize(o.Key)
	for _, usual := range usualValues {
		if Listed(usual.keys, key) {
			return Listed(usual.values, Normalize(strings.Trim(o.Value, `'"`)))
		}
	}
	return slices.ContainsFunc(tuningKeys, func(keys string) bool { return Listed(keys, key) })
}
