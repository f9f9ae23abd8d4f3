// Boost.Bloom at its best: compiled for this CPU, with XXH3 inlined. For integers, it knows
// the length too.

// GCC 12 warns about its own AVX-512 header, and Clang does not know the second warning.
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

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
	size_t operator()(xtc_prob_key_t key) const
	{
		return XXH3_64bits(key.data, key.len);
	}
};

// Seven and eight probes are what each layout needs for 1%.
template <class Key>
using classic = boost::bloom::filter<Key, 7, boost::bloom::block<unsigned char, 1>, 0, xxh3>;
template <class Key>
using blocked = boost::bloom::filter<Key, 1, boost::bloom::fast_multiblock32<8>, 0, xxh3>;

template <class Filter> auto first(keys all)
{
	if constexpr (std::is_same_v<typename Filter::value_type, uint64_t>) {
		require(all.width == 8 && all.stride == 8, "keys of 8 bytes");
		return reinterpret_cast<const uint64_t *>(all.data);
	} else {
		require(all.spans != nullptr, "spans");
		return all.spans;
	}
}

template <class Filter, bool bulk> void add(void *handle, keys all)
{
	auto &filter = *static_cast<Filter *>(handle);
	auto key = first<Filter>(all), end = key + all.n;

	if (bulk)
		filter.insert(key, end);
	else
		while (key < end)
			filter.insert(*key++);
}

template <class Filter, bool bulk> size_t lookup(void *handle, keys all)
{
	const auto &filter = *static_cast<Filter *>(handle);
	auto key = first<Filter>(all), end = key + all.n;
	size_t hits = 0;

	if (bulk)
		filter.may_contain(key, end, [&](const auto &, bool hit) { hits += hit; });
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

const contender boost_single = enter<classic<uint64_t>, false>("Boost classic, single");
const contender boost_bulk = enter<classic<uint64_t>, true>("Boost classic, bulk");
const contender boost_blocked_single = enter<blocked<uint64_t>, false>("Boost multiblock, single");
const contender boost_blocked = enter<blocked<uint64_t>, true>("Boost multiblock, bulk");
const contender boost_text_single = enter<classic<xtc_prob_key_t>, false>("Boost classic, single");
const contender boost_text_bulk = enter<classic<xtc_prob_key_t>, true>("Boost classic, bulk");
const contender boost_text_blocked = enter<blocked<xtc_prob_key_t>, true>("Boost multiblock, bulk");
