package snapshot

// Version numbers the format. It goes up whenever a release stores something else or means something else by it: a
// row gains, loses or changes a column, steps are laid out anew, or the wording of a structure changes. The samples
// under testdata fail when that is overlooked. Each new version adds a migration, and samples beside the old ones.
const Version = 2

// migration turns what one version stored into what the next would have. It can rename, add, drop and rewrite tables,
// columns and the lines of a structure.
type migration interface {
	contents(*contents)
	partition(*storedPartition)
}

// migrations[v-1] leads from version v to the next.
var migrations = [Version - 1]migration{
	subset{}, // version 2 adds the table of folded tokens, and their holds
}

func migrationsFrom(stored uint32) []migration { return migrations[stored-1:] }

// subset is the migration from a version whose files are all valid in the next.
type subset struct{}

func (subset) contents(*contents)         {}
func (subset) partition(*storedPartition) {}
