// Boost's Bloom filter and hash set at their best: compiled for this CPU, with XXH3 inlined. For
// integers, they know the length too.

// GCC 12 warns about its own AVX-512 header, and Clang does not know the second warning.
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include <boost/bloom.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "bench.h"

namespace
{

struct xxh3 {
	using is_transparent = void;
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

// Seven and eight probes are what each layout needs for 1%. The hash takes either kind of key.
using classic = boost::bloom::filter<uint64_t, 7, boost::bloom::block<unsigned char, 1>, 0, xxh3>;
using blocked = boost::bloom::filter<uint64_t, 1, boost::bloom::fast_multiblock32<8>, 0, xxh3>;

// Passes the first key and the end: spans if there are any, and else integers.
template <class Use> auto with_range(keys all, Use use)
{
	if (all.spans)
		return use(all.spans, all.spans + all.n);
	require(all.width == 8 && all.stride == 8, "keys of 8 bytes");
	auto integers = reinterpret_cast<const uint64_t *>(all.data);
	return use(integers, integers + all.n);
}

template <class Filter, bool bulk> void add(void *handle, keys all)
{
	with_range(all, [&filter = *static_cast<Filter *>(handle)](auto key, auto end) {
		if (bulk)
			filter.insert(key, end);
		else
			while (key < end)
				filter.insert(*key++);
	});
}

template <class Filter, bool bulk> size_t lookup(void *handle, keys all)
{
	return with_range(all, [&filter = *static_cast<Filter *>(handle)](auto key, auto end) {
		size_t hits = 0;

		if (bulk)
			filter.may_contain(key, end, [&](const auto &, bool hit) { hits += hit; });
		else
			while (key < end)
				hits += filter.may_contain(*key++);
		return hits;
	});
}

template <class Filter, bool bulk> constexpr contender enter(const char *name)
{
	return {name,
	        [](size_t n, options) -> void * { return new Filter(n, RATE); },
	        add<Filter, bulk>,
	        lookup<Filter, bulk>,
	        [](void *filter) { delete static_cast<Filter *>(filter); },
	        [](void *filter) { static_cast<Filter *>(filter)->clear(); },
	        {},
	        0};
}

struct already_hashed {
	using is_avalanching = std::true_type;
	size_t operator()(uint64_t hash) const
	{
		return hash;
	}
};

using hash_set = boost::unordered_flat_set<uint64_t, already_hashed>;

// The set has no bulk calls. Hashing a batch first lets more of its cache misses overlap.
template <bool adding> size_t use_set(void *handle, keys all)
{
	auto &set = *static_cast<hash_set *>(handle);
	auto integers = reinterpret_cast<const uint64_t *>(all.data);
	uint64_t hashes[64];
	size_t hits = 0;

	for (size_t at = 0; at < all.n; at += COUNT(hashes)) {
		const size_t n = std::min(COUNT(hashes), all.n - at);

		for (size_t i = 0; i < n; i++)
			hashes[i] =
			    all.spans ? xxh3()(all.spans[at + i]) : xxh3()(integers[at + i]);
		for (size_t i = 0; i < n; i++)
			hits += adding ? !set.insert(hashes[i]).second : set.contains(hashes[i]);
	}
	return hits;
}

} // namespace

const contender boost_single = enter<classic, false>("Boost classic, single");
const contender boost_bulk = enter<classic, true>("Boost classic, bulk");
const contender boost_blocked_single = enter<blocked, false>("Boost multiblock, single");
const contender boost_blocked_bulk = enter<blocked, true>("Boost multiblock, bulk");
const contender boost_set = {"Boost unordered_flat_set",
                             [](size_t, options) -> void * { return new hash_set; },
                             [](void *set, keys all) { use_set<true>(set, all); },
                             use_set<false>,
                             [](void *set) { delete static_cast<hash_set *>(set); },
                             nullptr,
                             {},
                             0};
