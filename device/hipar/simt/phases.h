/* Phases, where an item is a thread. Of a group's S threads, thread r runs the items r, r + S, r + 2 S and so on. The
 * slot of an item is its place in that list, and is also where the item's private values lie. */
#ifndef HIPAR_SIMT_PHASES_H
#define HIPAR_SIMT_PHASES_H

/* The threads of a group or team that share this thread's wave: `count` lanes from `first`, of which it is `rank`. */
struct hpi_wave {
    uint64_t mask;
    int first, count, rank;
};

/* The type carries the shape, so that strides and bounds fold; zeros mean that the launch gives it. A team lies in
 * one wave, and so has fewer threads than items if it is wider. */
template <int SizeX, int SizeY, int SizeZ, int Team>
struct hpi_group {
    static constexpr int hpi_items = SizeX * SizeY * SizeZ;
    static constexpr int hpi_fewest_threads = Team && SizeX > HPI_MIN_WAVE ? HPI_MIN_WAVE : hpi_items;
    static constexpr bool hpi_is_team = Team;
    static constexpr bool hpi_in_one_wave = Team || (hpi_items > 0 && hpi_items <= HPI_MIN_WAVE);
    hpi_place hpi_where;
    hp_item hpi_self;
    int hpi_threads;
    hpi_wave hpi_lanes;
    mutable int hpi_slots = 1; /* the most of any private variable in scope that registers can hold */
};

#define hp_group hpi_group<hpi_group_shape...>
#define hp_team hpi_group<hpi_team_shape...>
#define HPI_FUNCTION \
    template <int... hpi_group_shape, int... hpi_team_shape> \
    HPI_INLINE HPI_FOR_USERS
#define HPI_FUNCTION_CALL \
    template <int... hpi_group_shape, int... hpi_team_shape> \
    HPI_CALLED
#define HPI_MAY_HAVE_SHAPE(g, x, y, z) hpi_may_have_shape<x, y, z>(g)

template <int Wide, int High, int Deep, int SizeX, int SizeY, int SizeZ, int Team>
HPI_INLINE bool hpi_may_have_shape(const hpi_group<SizeX, SizeY, SizeZ, Team> &)
{
    static_assert(SizeX == 0 || (SizeX == Wide && SizeY == High && SizeZ == Deep),
                  "hp_require_shape: the caller's group has another shape");
    return true;
}

HPI_INLINE hpi_wave hpi_wave_of(int first, int count, int rank)
{
    return {~0ull >> (64 - count) << first, first, count, rank};
}

template <class Group>
HPI_INLINE void hpi_sync(const Group &g, const char *site)
{
    if constexpr (Group::hpi_is_team)
        hpi_wave_barrier(g.hpi_lanes.mask, site);
    else
        hpi_barrier(site);
}

/* A position in a box, x fastest, that moves a fixed number of cells at a time with no division. */
template <class Index, int Dimensions>
struct hpi_cursor {
    Index x, y, z, nx, ny, dx, dy, dz;

    HPI_METHOD hpi_cursor(Index start, Index stride, Index width, Index height) : nx(width), ny(height)
    {
        split(start, x, y, z);
        split(stride, dx, dy, dz);
    }

    HPI_METHOD void split(Index cells, Index &across, Index &down, Index &deep) const
    {
        const Index rows = Dimensions > 1 ? cells / nx : 0;
        deep = Dimensions > 2 && ny > 1 ? rows / ny : Dimensions > 2 ? rows : 0;
        across = cells - rows * nx;
        down = rows - deep * ny;
    }

    HPI_METHOD void advance()
    {
        x += dx, y += dy, z += dz;
        if (Dimensions > 1 && dx != 0 && x >= nx)
            x -= nx, ++y;
        if (Dimensions > 2 && y >= ny)
            y -= ny, ++z;
    }
};

/* How far a thread has got in a phase.
 *
 * A private variable stays in registers only if each index into its slots is a constant. So while one is in scope, a
 * phase is unrolled into `steps` steps, and `step` stands in for the slot. A test of the variable's room for every item
 * would be slow, so a loop over a box only notes the least room that its items use, and tests that afterwards. */
template <class Group>
struct hpi_progress {
    int slot, flat;   /* the item's place among the thread's own, and among all of the phase's */
    int count, limit; /* the phase's items, and a constant that is no less */
    int step = 0, steps = 1;
    bool tests_later = false;
    mutable int least_room = INT_MAX;
    mutable const char *no_room = ""; /* the fault for that variable */
};

/* Lives as long as a phase, and ends it. */
template <class Group, bool Wait>
struct hpi_phase_end {
    const Group g;
    const char *const site;

    HPI_METHOD hpi_phase_end(const Group &group, [[maybe_unused]] int64_t count, const char *where)
        : g(group), site(where)
    {
        HPI_NOTE(phase_begin, Group::hpi_is_team, g.hpi_lanes.mask, count, site);
    }

    HPI_METHOD ~hpi_phase_end()
    {
        HPI_NOTE(phase_end, Group::hpi_is_team, Wait, site);
        if (Wait)
            hpi_sync(g, site);
    }
};

/* A phase's statement is compiled once for each of these, and a constant count removes those that it does not need. A
 * phase in steps, or of an open shape, has only the last. */
enum hpi_copy_of_phase {
    HPI_ONE_ROUND,    /* for a count that gives no thread a second item */
    HPI_WHOLE_ROUNDS, /* a loop with no test, which the compiler unrolls so that the items' loads overlap */
    HPI_THE_REST      /* runs of steps, until no item is left */
};

template <class Group, bool Wait, int Dimensions>
struct hpi_box_phase : hpi_progress<Group>, hpi_phase_end<Group, Wait> {
    hpi_cursor<unsigned, Dimensions> at;
    int whole_rounds; /* in which every thread has an item */
    bool has_rest;    /* this thread has one after those */
    bool goes_on = false;

    HPI_METHOD hpi_box_phase(const Group &group, hpi_box box, int most, const char *where)
        : hpi_progress<Group>{0, group.hpi_self.index, box.count, most}, hpi_phase_end<Group, Wait>(group, box.count,
                                                                                                    where),
          at(group.hpi_self.index, group.hpi_threads, hp_max(box.nx, 1), hp_max(box.ny, 1)),
          whole_rounds((int)((unsigned)box.count / group.hpi_threads)),
          has_rest((unsigned)group.hpi_self.index < (unsigned)box.count % group.hpi_threads)
    {
    }

    HPI_METHOD ~hpi_box_phase()
    {
        if (!HPI_TUNED_FOR_AMD || this->steps > 1)
            test_room();
    }

    /* Counting the rounds takes a division, which is quick only for a fixed shape. */
    HPI_METHOD bool goes_by_rounds() const
    {
        return Group::hpi_items && this->steps == 1;
    }

    HPI_METHOD int first_copy()
    {
        this->steps = this->g.hpi_slots;
        this->tests_later = !HPI_CHECKS && (!HPI_TUNED_FOR_AMD || this->steps > 1);
        return !goes_by_rounds() ? HPI_THE_REST : HPI_TUNED_FOR_AMD ? HPI_WHOLE_ROUNDS : HPI_ONE_ROUND;
    }

    /* clang for AMD keeps private values in registers only if a loop's test is computed in place. There the last copy
     * but one runs a single round, and the last runs all the other counts. */
    HPI_METHOD bool more(int copy) const
    {
        if (!HPI_TUNED_FOR_AMD)
            return goes_on;
        if (this->steps > 1)
            return inside() && (this->slot == 0 || this->least_room > this->steps * this->g.hpi_threads);
        const bool is_short = Group::hpi_items && this->count <= this->g.hpi_threads;
        return copy != HPI_THE_REST ? this->slot == 0 && inside() && is_short : !is_short && more();
    }

    HPI_METHOD void begin(int copy)
    {
        const bool is_short = this->count <= this->g.hpi_threads;
        if (HPI_TUNED_FOR_AMD)
            return;
        if (!goes_by_rounds()) {
            goes_on = inside();
        } else if (copy == HPI_ONE_ROUND) {
            goes_on = is_short && inside();
        } else {
            this->slot = copy == HPI_WHOLE_ROUNDS ? 0 : whole_rounds;
            goes_on = !is_short && (copy == HPI_WHOLE_ROUNDS || has_rest);
        }
    }

    /* Where one run of the steps covers the count, or fills a private variable that the items have used, there is no
     * second. The compiler can then drop the loop. */
    HPI_METHOD void end_run(int copy)
    {
        const int run = this->steps * this->g.hpi_threads;
        this->step = 0;
        if (HPI_TUNED_FOR_AMD)
            return;
        goes_on = goes_by_rounds() ? copy == HPI_WHOLE_ROUNDS && this->slot < whole_rounds
                                   : this->count > run && (this->steps == 1 || this->least_room > run) && inside();
        if (this->steps > 1)
            test_room();
    }

    HPI_METHOD void test_room()
    {
        hpi_holds(this->count <= this->least_room, this->no_room);
        this->least_room = INT_MAX;
    }

    /* Whether this thread has an item in this step. The first step always has one. In this form, a step takes one
     * comparison with a constant, and none if the count is a constant too. */
    HPI_METHOD bool has_step() const
    {
        const int threads = this->g.hpi_threads, left = this->count - (this->slot - this->step) * threads;
        if (HPI_TUNED_FOR_AMD) {
            const int taken = this->step * threads;
            return this->step == 0 || this->count - (int)((unsigned)this->flat - taken) > taken;
        }
        return this->step == 0 || this->g.hpi_self.index - left < -this->step * threads;
    }

    /* For a loop that the library unrolls, whose count is a constant. */
    HPI_METHOD bool more() const
    {
        const int rounds = whole_rounds + ((unsigned)this->count % this->g.hpi_threads != 0);
        return Group::hpi_items ? this->slot < rounds && this->slot < whole_rounds + has_rest : inside();
    }

    template <int Limit>
    HPI_METHOD bool more_upto() const
    {
        constexpr int threads = Group::hpi_fewest_threads ? Group::hpi_fewest_threads : 1;
        return Group::hpi_items ? this->slot < (Limit + (threads - 1LL)) / threads : inside();
    }

    HPI_METHOD bool inside() const
    {
        return (unsigned)this->flat < (unsigned)this->count;
    }

    HPI_METHOD void next()
    {
        ++this->slot;
        this->flat = (int)((unsigned)this->flat + this->g.hpi_threads);
        at.advance();
    }

    /* Signed arithmetic, which cannot wrap here, lets the slot become a constant offset in an address. */
    HPI_METHOD int enter() const
    {
        HPI_NOTE(item, this->flat);
        return Dimensions == 1 ? this->g.hpi_self.index + this->slot * this->g.hpi_threads : (int)at.x;
    }
};

template <class Group, bool Wait>
struct hpi_items_phase : hpi_progress<Group>, hpi_phase_end<Group, Wait> {
    HPI_METHOD hpi_items_phase(const Group &group, const char *where)
        : hpi_progress<Group>{0, group.hpi_self.index, hp_group_items(group), hp_group_items(group)},
          hpi_phase_end<Group, Wait>(group, hp_group_items(group), where)
    {
    }

    HPI_METHOD bool more() const
    {
        return this->slot < (Group::hpi_is_team ? Group::hpi_items / this->g.hpi_threads : 1);
    }

    HPI_METHOD void next()
    {
        ++this->slot;
        this->flat += this->g.hpi_threads;
    }

    HPI_METHOD hp_item enter() const
    {
        HPI_NOTE(item, this->flat);
        return Group::hpi_is_team ? hp_item{this->flat, 0, 0, this->flat} : this->g.hpi_self;
    }
};

template <class Group, bool Wait>
struct hpi_long_phase : hpi_phase_end<Group, Wait> {
    uint64_t flat, count;

    HPI_METHOD hpi_long_phase(const Group &group, int64_t n, const char *where)
        : hpi_phase_end<Group, Wait>(group, n, where), flat(group.hpi_self.index), count(n)
    {
    }

    HPI_METHOD int64_t enter() const
    {
        HPI_NOTE(item, (int64_t)flat);
        return (int64_t)flat;
    }
};

/* Declares something for the statement that follows. Unlike an if, it cannot capture the user's else. */
#define HPI_WITH(...) \
    switch ([[maybe_unused]] __VA_ARGS__; 0) \
    default:

#define HPI_BOX HPI_COUNTED_BOX
#define HPI_UPTO HPI_COUNTED_UPTO
#define HPI_FOR_ITEMS(g, wait, it) \
    for (hpi_items_phase<HPI_TYPE_OF(g), wait> hpi_phase(g, HPI_SITE); hpi_phase.more(); hpi_phase.next()) \
    HPI_WITH(const hp_item it = hpi_phase.enter())
/* From the outside in: the copies of the statement, the runs of the steps, and the steps. */
/* clang-format off */
#define HPI_BOX_LOOP(g, wait, dimensions, box) HPI_LOOP_AT(g, wait, dimensions, box, HPI_SITE)
#define HPI_LOOP_AT(g, wait, dimensions, box, site) \
    HPI_WITH(hpi_box_phase<HPI_TYPE_OF(g), wait, dimensions> hpi_phase(g, box, INT_MAX, site)) \
    HPI_UNROLL for (int hpi_copy = hpi_phase.first_copy(); hpi_copy <= HPI_THE_REST; ++hpi_copy) \
    for (hpi_phase.begin(hpi_copy); hpi_phase.more(hpi_copy); hpi_phase.end_run(hpi_copy)) \
    HPI_UNROLL for (; hpi_phase.step != hpi_phase.steps; ++hpi_phase.step, hpi_phase.next()) \
    if (!hpi_phase.has_step()) {} else
/* clang-format on */
#define HPI_FOR_EACH(g, wait, i, box) HPI_BOX_LOOP(g, wait, 1, box) HPI_WITH(const int i = hpi_phase.enter())
#define HPI_ONCE(g, wait) HPI_FOR_EACH(g, wait, hpi_only, HPI_BOX(1, 1, 1))
#define HPI_FOR_BOX(g, wait, dimensions, i, j, k, box) \
    HPI_BOX_LOOP(g, wait, dimensions, box) \
    HPI_WITH(const int i = hpi_phase.enter(), j = (int)hpi_phase.at.y, k = (int)hpi_phase.at.z)
#define HPI_FOR_EACH_64(g, wait, i, n) \
    for (hpi_long_phase<HPI_TYPE_OF(g), wait> hpi_phase(g, n, HPI_SITE); hpi_phase.flat < hpi_phase.count; \
         hpi_phase.flat += hpi_phase.g.hpi_threads) \
    HPI_WITH(const int64_t i = hpi_phase.enter())
#define HPI_FOR_EACH_UPTO(g, wait, i, box, most) \
    HPI_WITH(hpi_box_phase<HPI_TYPE_OF(g), wait, 1> hpi_phase(g, box, most, HPI_SITE)) \
    HPI_UNROLL for (; hpi_phase.template more_upto<most>(); hpi_phase.next()) if (!hpi_phase.inside()) \
    { \
    } \
    else HPI_WITH(const int i = hpi_phase.enter())

template <class Group, class Type>
HPI_INLINE Type hpi_uniform(const Group &g, Type value, const char *site)
{
    HPI_NOTE(same, Group::hpi_is_team, g.hpi_lanes.mask, &value, sizeof value, site);
    hpi_sync(g, site);
    return value;
}

#define HPI_UNIFORM(g, x) hpi_uniform(g, x, HPI_SITE)

/* The slots that a thread needs for a private variable. If the launch gives the shape, `threads` is zero. There are
 * then slots enough for a group of 32 items or more. A smaller group gets as many as 32 values or 1 KiB allow. */
constexpr HPI_DEVICE int hpi_slots_for(int capacity, int items, int threads, int bytes)
{
    if (threads > 0)
        return ((capacity ? capacity : items) + threads - 1) / threads;
    const int cheap = bytes < 32 ? 1024 / bytes : 32;
    return capacity == 0 ? 1 : capacity <= cheap ? capacity : capacity <= 32 * cheap ? cheap : (capacity + 31) / 32;
}

template <class Group, class Type, int Capacity>
struct hpi_private {
    static_assert(Capacity >= 0, HPI_BAD_CAPACITY);
    using type = Type;
    static constexpr int slots = hpi_slots_for(Capacity, Group::hpi_items, Group::hpi_fewest_threads, sizeof(Type));
    Type slot[slots];
    int kept_room;

    HPI_METHOD hpi_private(const Group &g, [[maybe_unused]] const char *name) : kept_room(room_in(g))
    {
        HPI_NOTE(private_begin, slot, sizeof slot, name);
    }

#if HPI_CHECKS
    ~hpi_private()
    {
        HPI_NOTE(private_end, slot);
    }
#endif

    static HPI_METHOD int room_in(const Group &g)
    {
        if constexpr (Group::hpi_items > 0)
            return Capacity ? Capacity : Group::hpi_items;
        else
            return Capacity ? hp_min(Capacity, slots * g.hpi_threads) : hp_group_items(g);
    }

    /* The items that the variable has values for. `kept_room` becomes a constant only once the slots are registers,
     * which is after unrolling. That suits nvcc, which would otherwise unroll a loop of phases and double a stencil's
     * time. clang would unroll too little, so it gets the constant at once. */
    HPI_METHOD int room(const Group &g) const
    {
        return HPI_TUNED_FOR_AMD ? room_in(g) : kept_room;
    }

    /* The index stays a constant wherever the slot or the step is one, which keeps the slots in registers. */
    template <class Phase>
    HPI_METHOD Type &at(const Phase &phase, const char *no_room)
    {
        const hpi_progress<Group> &progress = phase;
        if (!progress.tests_later)
            hpi_holds(progress.limit <= room(phase.g) || progress.count <= room(phase.g), no_room);
        else if (room_in(phase.g) < progress.least_room)
            progress.least_room = room_in(phase.g), progress.no_room = no_room;
        return slot[hp_min(progress.steps >= slots ? progress.step : progress.slot, slots - 1)];
    }
};

/* Lives as long as a private variable, and meanwhile gives its group's phases a step for each slot. A broadcast from an
 * item that the variable lacks only sets `strayed`, and is reported when the variable ends. */
template <class Group>
struct hpi_private_life {
    const Group &g;
    const int slots_before;
    const char *const no_item;
    mutable bool strayed = false;

    template <class Type, int Capacity>
    HPI_METHOD hpi_private_life(const Group &group, const hpi_private<Group, Type, Capacity> &values, const char *text)
        : g(group), slots_before(group.hpi_slots), no_item(text)
    {
        if (values.slots <= HPI_MOST_UNROLLED_SLOTS && sizeof values.slot <= HPI_MOST_PRIVATE_BYTES)
            g.hpi_slots = hp_max(slots_before, +values.slots);
    }

    HPI_METHOD ~hpi_private_life()
    {
        g.hpi_slots = slots_before;
        hpi_holds(!strayed, no_item);
    }
};

#define HPI_LIFE_OF(name) HPI_JOIN(hpi_life_of_, name)
#define HPI_PRIVATE(g, T, name, capacity) \
    hpi_private<HPI_TYPE_OF(g), T, capacity> name(g, HPI_QUOTE(name)); \
    const hpi_private_life<HPI_TYPE_OF(g)> HPI_LIFE_OF(name)(g, name, \
                                                             HPI_SITE ": '" HPI_QUOTE(name) "' has no such item")
#define HPI_MINE(name, no_room) (name).at(hpi_phase, no_room)

#endif
