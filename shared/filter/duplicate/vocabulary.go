package duplicate

var articles = set("a an the")

// publishers are names that aggregators leave at the end of a title, without "the" or spaces.
var publishers = set(`
	reuters bloomberg bbc cnn cnbc npr ap associatedpress axios politico guardian economist atlantic forbes wsj
	verge wired arstechnica techcrunch engadget zdnet cnet register bleepingcomputer phoronix infoq lwn.net
	slashdot medium youtube`)

// mastheads are the last words of publishers' names.
var mastheads = set("news times post journal magazine herald tribune gazette observer")

// commonplace are the words, folded and in the singular, that say nothing of whose article a title
// is: those of grammar, the calendar, newsletters, release notes and status pages.
var commonplace = set(`
	and or but not no of in on at to for from with by as is
	are was were be been has have had will it its this that these our your
	we you all some any more new now out up down about into over what whats how why when due may
	today yesterday tomorrow day daily week weekly month monthly year annual quarterly nightly morning evening weekend
	monday tuesday wednesday thursday friday saturday sunday january
	february march april june july august september october
	november december jan feb mar apr jun jul aug sep sept oct nov dec utc happy holiday merry christmas
	update updated news newsletter digest roundup recap review report
	summary summaries edition issue episode part link note post
	blog welcome hello world first open thread discussion question meeting minute announcement announcing introducing
	table content editorial board information cover front back matter correction erratum reading list top best
	privacy policy term change changed changelog hiring job
	release released version available stable beta alpha rc candidate preview
	patch hotfix bug bugfix fix fixes fixed minor major
	feature improvement security advisory critical important latest bump
	dependency dependencies merge pull branch main master
	elevated increased high degraded degradation partial intermittent delayed
	delay slow error rate latency latencies performance
	outage disruption incident problem failure failed failing
	timeout unavailable availability connectivity connection investigating
	identified monitoring resolved completed scheduled planned emergency maintenance window upgrade affecting impacting
	experiencing unable multiple service system server api app web website dashboard login database network platform
	infrastructure request response time processing delivery email webhook user customer region status
	currently continuing investigate implemented result possible soon further available comment detail read click here
	build test deploy deployment backup passed succeeded successful successfully finished started alert warning check
	der die das und fur von im woche neue de la le les des du et en el los del mise jour semaine semana nueva nouvelle`)
