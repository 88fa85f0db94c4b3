package lab

import "abasim.example/abasim"

// Scenery draws the entities of a model on a map, and tells their stories. Go components can supply one.
type Scenery interface {
	// Map draws a simulation as it stands at a time. The entity that the user follows, if not 0, must have a dot.
	Map(sim *abasim.Simulation, now abasim.Time, followed uint64) *Map
	// Diary tells what an entity of the map has done up to the present, which rerun lets it watch again.
	Diary(id uint64, rerun Rerun) (*Diary, error)
}

// Rerun takes a new simulation to the present. prepare sees it before it runs, and pause is called whenever it rests.
type Rerun func(prepare func(*abasim.Simulation), pause func()) (*abasim.Simulation, error)

// Map is where some entities of one type are, and where they are going.
type Map struct {
	Title string `json:"title"`
	// Entity names their type.
	Entity string `json:"entity"`
	// Every says that one in so many has a dot.
	Every int `json:"every"`
	// Areas are labelled rectangles, which together frame the map.
	Areas []Area `json:"areas"`
	// Looks are at most six. Each has a shape and a colour of its own.
	Looks []Look `json:"looks"`
	Dots  []Dot  `json:"dots"`
}

// Area is a rectangle of a map.
type Area struct {
	Name   string `json:"name"`
	Left   int32  `json:"left"`
	Bottom int32  `json:"bottom"`
	Right  int32  `json:"right"`
	Top    int32  `json:"top"`
}

// Look is a way in which entities are drawn, with how many of them all look so.
type Look struct {
	Name  string `json:"name"`
	Count int64  `json:"count"`
}

// Dot is what one entity's activity looks like: its id, its place in Looks, the x and y of where it is or is going,
// and the second at which it arrives there, or 0 if it is there.
type Dot [5]int64

// NewDot makes a Dot.
func NewDot(id uint64, look int, x, y int32, arrives abasim.Time) Dot {
	return Dot{int64(id), int64(look), int64(x), int64(y), int64(arrives / abasim.Second)}
}

// Diary is the story of one entity.
type Diary struct {
	Title   string  `json:"title"`
	Entries []Entry `json:"entries"`
}

// Entry is a line of a Diary.
type Entry struct {
	At     abasim.Time `json:"at"`
	What   string      `json:"what"`
	Detail string      `json:"detail"`
	// With is empty, or names another entity, as in "person 7".
	With string `json:"with"`
}
