// Boost.Bloom at its best: compiled for this CPU, with XXH3 inlined for a known key length.
#include <boost/bloom.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "bench.h"

namespace
{

struct xxh3 {
	using is_avalanching = std::true_type;
	size_t operator()(uint64_t key) const
	{
		return XXH3_64bits(&key, sizeof(key));
	}
};

// Seven and eight probes are what each layout needs for 1%.
using classic = boost::bloom::filter<uint64_t, 7, boost::bloom::block<unsigned char, 1>, 0, xxh3>;
using blocked = boost::bloom::filter<uint64_t, 1, boost::bloom::fast_multiblock32<8>, 0, xxh3>;

const uint64_t *first(keys all)
{
	require(all.width == 8 && all.stride == 8, "keys of 8 bytes");
	return reinterpret_cast<const uint64_t *>(all.data);
}

template <class Filter, bool bulk> void add(void *handle, keys all)
{
	auto &filter = *static_cast<Filter *>(handle);
	const uint64_t *key = first(all), *end = key + all.n;

	if (bulk)
		filter.insert(key, end);
	else
		while (key < end)
			filter.insert(*key++);
}

template <class Filter, bool bulk> size_t lookup(void *handle, keys all)
{
	const auto &filter = *static_cast<Filter *>(handle);
	const uint64_t *key = first(all), *end = key + all.n;
	size_t hits = 0;

	if (bulk)
		filter.may_contain(key, end, [&](uint64_t, bool hit) { hits += hit; });
	else
		while (key < end)
			hits += filter.may_contain(*key++);
	return hits;
}

template <class Filter, bool bulk> constexpr contender enter(const char *name)
{
	return {name,
	        [](size_t n) -> void * { return new Filter(n, RATE); },
	        add<Filter, bulk>,
	        lookup<Filter, bulk>,
	        [](void *filter) { delete static_cast<Filter *>(filter); },
	        [](void *filter) { static_cast<Filter *>(filter)->clear(); }};
}

} // namespace

const contender boost_single = enter<classic, false>("Boost classic, single");
const contender boost_bulk = enter<classic, true>("Boost classic, bulk");
const contender boost_blocked_single = enter<blocked, false>("Boost multiblock, single");
const contender boost_blocked = enter<blocked, true>("Boost multiblock, bulk");
