#include "postgres.h"

#include <endian.h>
#include <math.h>
#include <sys/socket.h>

#include "access/htup_details.h"
#include "catalog/pg_collation.h"
#include "catalog/pg_language.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/formatting.h"
#include "utils/inet.h"
#include "utils/jsonb.h"
#include "utils/lsyscache.h"
#include "utils/multirangetypes.h"
#include "utils/pg_locale.h"
#include "utils/rangetypes.h"
#include "utils/syscache.h"
#include "utils/timestamp.h"
#include "utils/typcache.h"
#include "utils/uuid.h"
#include "utils/varbit.h"

#include "key.h"

typedef struct KeyType KeyType;

/*
 * Appends the key of a value. It frees any large memory that it takes, since one array or jsonb
 * value can hold millions of others.
 */
typedef void WriteKey(KeyWriter *writer, const KeyType *type, Datum value);

/* How to write the values of one type under one collation. */
struct KeyType {
	Oid id;
	Oid collation;
	WriteKey *write;
	TypeCacheEntry *base; /* the type itself, or the one beneath a domain */
	bool by_sort_key;     /* the collation takes some different strings as equal */
	KeyType *next;
};

struct KeyWriter {
	StringInfoData key;
	const KeyType *argument_type;
	/* Every type met so far. The types of a row's fields are known only from its value. */
	KeyType *types;
	MemoryContext context;
};

static const KeyType *find_type(KeyWriter *writer, Oid id, Oid collation);

/* ---- Bytes, integers and parts ---- */

static inline char *extend(KeyWriter *writer, size_t len)
{
	StringInfo key = &writer->key;
	if (unlikely(len >= (size_t)(key->maxlen - key->len)))
		enlargeStringInfo(key, Min(len, PG_INT32_MAX));
	key->len += len;
	return key->data + key->len - len;
}

static inline void put_bytes(KeyWriter *writer, const void *bytes, size_t len)
{
	memcpy(extend(writer, len), bytes, len);
}

static void put_byte(KeyWriter *writer, uint8 byte)
{
	put_bytes(writer, &byte, 1);
}

static void put_integer(KeyWriter *writer, int64 integer)
{
	uint64 little_endian = htole64(integer);
	put_bytes(writer, &little_endian, sizeof little_endian);
}

static void put_length(KeyWriter *writer, int32 length)
{
	uint32 little_endian = htole32(length);
	put_bytes(writer, &little_endian, sizeof little_endian);
}

static void put_key(KeyWriter *writer, const KeyType *type, Datum value)
{
	if (type->base->typlen != -1) {
		type->write(writer, type, value);
		return;
	}
	struct varlena *plain = PG_DETOAST_DATUM_PACKED(value);
	type->write(writer, type, PointerGetDatum(plain));
	if (PointerGetDatum(plain) != value)
		pfree(plain);
}

/* A value inside another. Its length comes first, so that ('ab', 'c') is not ('a', 'bc'). */
static void put_part(KeyWriter *writer, const KeyType *type, Datum value, bool is_null)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	put_length(writer, -1);
	if (is_null)
		return;
	int start = writer->key.len;
	put_key(writer, type, value);
	uint32 length = htole32(writer->key.len - start);
	memcpy(writer->key.data + start - sizeof length, &length, sizeof length);
}

/* ---- Numbers and times ---- */

static void write_bool(KeyWriter *writer, const KeyType *type, Datum value)
{
	put_integer(writer, DatumGetBool(value));
}

static void write_int16(KeyWriter *writer, const KeyType *type, Datum value)
{
	put_integer(writer, DatumGetInt16(value));
}

static void write_int32(KeyWriter *writer, const KeyType *type, Datum value)
{
	put_integer(writer, DatumGetInt32(value));
}

static void write_int64(KeyWriter *writer, const KeyType *type, Datum value)
{
	put_integer(writer, DatumGetInt64(value));
}

static void write_oid(KeyWriter *writer, const KeyType *type, Datum value)
{
	put_integer(writer, DatumGetObjectId(value));
}

static void write_tid(KeyWriter *writer, const KeyType *type, Datum value)
{
	ItemPointer tid = (ItemPointer)DatumGetPointer(value);
	put_integer(writer, ItemPointerGetBlockNumberNoCheck(tid));
	put_integer(writer, ItemPointerGetOffsetNumberNoCheck(tid));
}

static void put_float(KeyWriter *writer, float8 number)
{
	int64 bits = 0; /* for -0 too */
	if (isnan(number))
		bits = INT64CONST(0x7ff8000000000000);
	else if (number != 0)
		memcpy(&bits, &number, sizeof bits);
	put_integer(writer, bits);
}

static void write_float4(KeyWriter *writer, const KeyType *type, Datum value)
{
	put_float(writer, DatumGetFloat4(value));
}

static void write_float8(KeyWriter *writer, const KeyType *type, Datum value)
{
	put_float(writer, DatumGetFloat8(value));
}

/* Equal numbers differ only in their display scale: no zero digit is stored at either end. */
static void write_numeric(KeyWriter *writer, const KeyType *type, Datum value)
{
	enum {
		WEIGHT_AND_SIGN = 2,
		SCALE = 6,
		DIGITS = 8
	};
	bytea *sent = DatumGetByteaP(DirectFunctionCall1(numeric_send, value));
	put_bytes(writer, VARDATA(sent) + WEIGHT_AND_SIGN, SCALE - WEIGHT_AND_SIGN);
	put_bytes(writer, VARDATA(sent) + DIGITS, VARSIZE(sent) - VARHDRSZ - DIGITS);
	pfree(sent);
}

static void write_timetz(KeyWriter *writer, const KeyType *type, Datum value)
{
	const TimeTzADT *time = DatumGetTimeTzADTP(value);
	put_integer(writer, time->time);
	put_integer(writer, time->zone);
}

/* Intervals are compared by their length, with months of 30 days and days of 24 hours. */
static void write_interval(KeyWriter *writer, const KeyType *type, Datum value)
{
	const Interval *interval = DatumGetIntervalP(value);
	int64 days = (int64)interval->month * DAYS_PER_MONTH + interval->day +
	             interval->time / USECS_PER_DAY;
	int64 microseconds = interval->time % USECS_PER_DAY;
	if (microseconds < 0) {
		days--;
		microseconds += USECS_PER_DAY;
	}
	put_integer(writer, days);
	put_integer(writer, microseconds);
}

/* ---- Bytes, bits and addresses ---- */

static void write_fixed_bytes(KeyWriter *writer, const KeyType *type, Datum value)
{
	put_bytes(writer, DatumGetPointer(value), type->base->typlen);
}

static void write_bytea(KeyWriter *writer, const KeyType *type, Datum value)
{
	const bytea *bytes = DatumGetByteaPP(value);
	put_bytes(writer, VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes));
}

static void write_bits(KeyWriter *writer, const KeyType *type, Datum value)
{
	VarBit *bits = DatumGetVarBitP(value);
	put_integer(writer, VARBITLEN(bits));
	put_bytes(writer, VARBITS(bits), VARBITBYTES(bits));
}

static void write_inet(KeyWriter *writer, const KeyType *type, Datum value)
{
	inet *address = DatumGetInetPP(value);
	put_byte(writer, ip_bits(address));
	put_bytes(writer, ip_addr(address), ip_addrsize(address));
}

/* ---- Text ---- */

/* Returns the length of ICU's sort key, and writes it if it fits with a NUL after it. */
static size_t sort_key(char *out, size_t room, const char *string, size_t len, Oid collation)
{
#if PG_VERSION_NUM >= 160000
	return pg_strnxfrm(out, room, string, len, pg_newlocale_from_collation(collation));
#elif defined(USE_ICU)
	const UCollator *collator = pg_newlocale_from_collation(collation)->info.icu.ucol;
	UChar *utf16;
	int32 units = icu_to_uchar(&utf16, string, len);
	int32 size = ucol_getSortKey(collator, utf16, units, (uint8 *)out, room);
	pfree(utf16);
	if (size <= 0)
		elog(ERROR, "ICU could not make a sort key");
	return size - 1;
#else
	elog(ERROR, "nondeterministic collations need a server with ICU");
#endif
}

static void put_string(KeyWriter *writer, const KeyType *type, const char *string, size_t len)
{
	if (!type->by_sort_key) {
		put_bytes(writer, string, len);
		return;
	}
	StringInfo key = &writer->key;
	for (;;) {
		size_t room = key->maxlen - key->len;
		size_t needed = sort_key(key->data + key->len, room, string, len, type->collation);
		if (needed < room) {
			key->len += needed;
			return;
		}
		enlargeStringInfo(key, Min(needed, PG_INT32_MAX));
	}
}

static void write_text(KeyWriter *writer, const KeyType *type, Datum value)
{
	const text *string = DatumGetTextPP(value);
	put_string(writer, type, VARDATA_ANY(string), VARSIZE_ANY_EXHDR(string));
}

static void write_padded_text(KeyWriter *writer, const KeyType *type, Datum value)
{
	BpChar *string = DatumGetBpCharPP(value);
	put_string(writer, type, VARDATA_ANY(string),
	           bpchartruelen(VARDATA_ANY(string), VARSIZE_ANY_EXHDR(string)));
}

static void write_c_string(KeyWriter *writer, const KeyType *type, Datum value)
{
	put_string(writer, type, DatumGetCString(value), strlen(DatumGetCString(value)));
}

static void write_char(KeyWriter *writer, const KeyType *type, Datum value)
{
	if (DatumGetChar(value) != '\0')
		put_byte(writer, DatumGetChar(value));
}

/* citext compares in the database's lower case, whatever the collation of the value. */
static void write_citext(KeyWriter *writer, const KeyType *type, Datum value)
{
	const text *string = DatumGetTextPP(value);
	char *lower =
	    str_tolower(VARDATA_ANY(string), VARSIZE_ANY_EXHDR(string), DEFAULT_COLLATION_OID);
	put_bytes(writer, lower, strlen(lower));
	pfree(lower);
}

/* The value is an OID, which differs from one database to the next. Its label does not. */
static void write_enum(KeyWriter *writer, const KeyType *type, Datum value)
{
	char *label = DatumGetCString(DirectFunctionCall1(enum_out, value));
	put_bytes(writer, label, strlen(label));
	pfree(label);
}

/* ---- Values that hold others ---- */

static void write_array(KeyWriter *writer, const KeyType *type, Datum value)
{
	ArrayType *array = DatumGetArrayTypeP(value);
	const KeyType *element_type = find_type(writer, ARR_ELEMTYPE(array), type->collation);
	put_integer(writer, ARR_NDIM(array));
	for (int i = 0; i < ARR_NDIM(array); i++) {
		put_integer(writer, ARR_LBOUND(array)[i]);
		put_integer(writer, ARR_DIMS(array)[i]);
	}

	ArrayMetaState layout = {.element_type = ARR_ELEMTYPE(array),
	                         .typlen = element_type->base->typlen,
	                         .typbyval = element_type->base->typbyval,
	                         .typalign = element_type->base->typalign};
	ArrayIterator elements = array_create_iterator(array, 0, &layout);
	Datum element;
	bool is_null;
	while (array_iterate(elements, &element, &is_null))
		put_part(writer, element_type, element, is_null);
	array_free_iterator(elements);
}

static void write_row(KeyWriter *writer, const KeyType *type, Datum value)
{
	HeapTupleHeader header = DatumGetHeapTupleHeader(value);
	HeapTupleData row = {.t_len = HeapTupleHeaderGetDatumLength(header), .t_data = header};
	TupleDesc fields = lookup_rowtype_tupdesc(HeapTupleHeaderGetTypeId(header),
	                                          HeapTupleHeaderGetTypMod(header));
	Datum *values = palloc(fields->natts * (sizeof(Datum) + sizeof(bool)));
	bool *nulls = (bool *)(values + fields->natts);
	heap_deform_tuple(&row, fields, values, nulls);
	for (int i = 0; i < fields->natts; i++) {
		Form_pg_attribute field = TupleDescAttr(fields, i);
		if (!field->attisdropped)
			put_part(writer, find_type(writer, field->atttypid, field->attcollation),
			         values[i], nulls[i]);
	}
	pfree(values);
	ReleaseTupleDesc(fields);
}

static void write_range(KeyWriter *writer, const KeyType *type, Datum value)
{
	TypeCacheEntry *range = lookup_type_cache(type->base->type_id, TYPECACHE_RANGE_INFO);
	const KeyType *bound_type =
	    find_type(writer, range->rngelemtype->type_id, range->rng_collation);
	RangeBound bounds[2];
	bool is_empty;
	range_deserialize(range, DatumGetRangeTypeP(value), &bounds[0], &bounds[1], &is_empty);
	if (is_empty)
		return;
	for (size_t i = 0; i < lengthof(bounds); i++) {
		put_byte(writer, bounds[i].inclusive);
		put_part(writer, bound_type, bounds[i].val, bounds[i].infinite);
	}
}

static void write_multirange(KeyWriter *writer, const KeyType *type, Datum value)
{
	TypeCacheEntry *range =
	    lookup_type_cache(type->base->type_id, TYPECACHE_MULTIRANGE_INFO)->rngtype;
	const KeyType *range_type = find_type(writer, range->type_id, InvalidOid);
	const MultirangeType *ranges = DatumGetMultirangeTypeP(value);
	for (uint32 i = 0; i < ranges->rangeCount; i++) {
		RangeType *member = multirange_get_range(range, ranges, i);
		put_part(writer, range_type, RangeTypePGetDatum(member), false);
		pfree(member);
	}
}

static void put_json_scalar(KeyWriter *writer, const JsonbValue *scalar)
{
	switch (scalar->type) {
	case jbvString:
		put_byte(writer, 's');
		put_length(writer, scalar->val.string.len);
		put_bytes(writer, scalar->val.string.val, scalar->val.string.len);
		break;
	case jbvNumeric:
		put_byte(writer, 'd');
		put_part(writer, find_type(writer, NUMERICOID, InvalidOid),
		         NumericGetDatum(scalar->val.numeric), false);
		break;
	case jbvBool:
		put_byte(writer, scalar->val.boolean ? 't' : 'f');
		break;
	default:
		put_byte(writer, 'n');
	}
}

/* jsonb has already sorted each object's names, and dropped the repeated ones. */
static void write_jsonb(KeyWriter *writer, const KeyType *type, Datum value)
{
	Jsonb *json = DatumGetJsonbP(value);
	JsonbIterator *tokens = JsonbIteratorInit(&json->root);
	JsonbIteratorToken token;
	JsonbValue item;
	while ((token = JsonbIteratorNext(&tokens, &item, false)) != WJB_DONE) {
		CHECK_FOR_INTERRUPTS();
		if (token == WJB_KEY || token == WJB_VALUE || token == WJB_ELEM)
			put_json_scalar(writer, &item);
		else if (token == WJB_BEGIN_OBJECT || token == WJB_END_OBJECT)
			put_byte(writer, token == WJB_BEGIN_OBJECT ? '{' : '}');
		else if (!JB_ROOT_IS_SCALAR(json)) /* a lone scalar is stored as an array */
			put_byte(writer, token == WJB_BEGIN_ARRAY ? '[' : ']');
	}
}

/* ---- Which writer a type gets ---- */

/*
 * A type is known by the C function behind its default equality, which is what DISTINCT calls. So
 * varchar, cidr and xtc_hll need no entry, and a type with an equality of its own matches none.
 */
static const struct {
	const char *equality;
	WriteKey *write;
} built_in_writers[] = {
    {"array_eq", write_array},
    {"biteq", write_bits},
    {"booleq", write_bool},
    {"bpchareq", write_padded_text},
    {"byteaeq", write_bytea},
    {"cash_eq", write_int64},
    {"chareq", write_char},
    {"date_eq", write_int32},
    {"enum_eq", write_enum},
    {"float4eq", write_float4},
    {"float8eq", write_float8},
    {"int2eq", write_int16},
    {"int4eq", write_int32},
    {"int8eq", write_int64},
    {"interval_eq", write_interval},
    {"jsonb_eq", write_jsonb},
    {"macaddr8_eq", write_fixed_bytes},
    {"macaddr_eq", write_fixed_bytes},
    {"multirange_eq", write_multirange},
    {"nameeq", write_c_string},
    {"network_eq", write_inet},
    {"numeric_eq", write_numeric},
    {"oideq", write_oid},
    {"pg_lsn_eq", write_int64},
    {"range_eq", write_range},
    {"record_eq", write_row},
    {"texteq", write_text},
    {"tideq", write_tid},
    {"time_eq", write_int64},
    {"timestamp_eq", write_int64},
    {"timetz_eq", write_timetz},
    {"uuid_eq", write_fixed_bytes},
    {"xid8eq", write_int64},
};

/* Only a superuser can declare a function in these two languages, so its symbol can be trusted. */
static WriteKey *writer_for_equality(Oid function)
{
	HeapTuple row = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));
	if (!HeapTupleIsValid(row))
		elog(ERROR, "cache lookup failed for function %u", function);
	Oid language = ((Form_pg_proc)GETSTRUCT(row))->prolang;
	bool is_null;
	const char *symbol =
	    TextDatumGetCString(SysCacheGetAttr(PROCOID, row, Anum_pg_proc_prosrc, &is_null));
	ReleaseSysCache(row);

	if (language == ClanguageId && strcmp(symbol, "citext_eq") == 0)
		return write_citext;
	if (language == INTERNALlanguageId)
		for (size_t i = 0; i < lengthof(built_in_writers); i++)
			if (strcmp(symbol, built_in_writers[i].equality) == 0)
				return built_in_writers[i].write;
	return NULL;
}

/* A range type may compare its bounds with another operator class than their default one. */
static bool has_default_bounds(Oid range_type)
{
	const TypeCacheEntry *range = lookup_type_cache(range_type, TYPECACHE_RANGE_INFO);
	return range->rng_cmp_proc_finfo.fn_oid ==
	       lookup_type_cache(range->rngelemtype->type_id, TYPECACHE_CMP_PROC)->cmp_proc;
}

static WriteKey *writer_for_type(const TypeCacheEntry *type)
{
	if (type->type_id == UNKNOWNOID) /* a literal in a row, as in (1, 'a') */
		return write_c_string;
	if (!OidIsValid(type->eq_opr))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
		        errmsg("could not identify an equality operator for type %s",
		               format_type_be(type->type_id)));
	WriteKey *write = writer_for_equality(get_opcode(type->eq_opr));
	if (write == NULL || (write == write_range && !has_default_bounds(type->type_id)))
		ereport(
		    ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
		    errmsg("xtc_prob cannot tell which values of type %s are equal",
		           format_type_be(type->type_id)),
		    errhint("Convert them to a supported type, in a way that keeps equal values "
		            "equal."));
	return write;
}

static const KeyType *find_type(KeyWriter *writer, Oid id, Oid collation)
{
	for (const KeyType *type = writer->types; type != NULL; type = type->next)
		if (type->id == id && type->collation == collation)
			return type;

	TypeCacheEntry *base = lookup_type_cache(getBaseType(id), TYPECACHE_EQ_OPR);
	KeyType *type = MemoryContextAlloc(writer->context, sizeof *type);
	*type = (KeyType){
	    .id = id,
	    .collation = collation,
	    .write = writer_for_type(base),
	    .base = base,
	    .by_sort_key = OidIsValid(collation) && !get_collation_isdeterministic(collation),
	    .next = writer->types,
	};
	writer->types = type;
	return type;
}

KeyWriter *key_writer_create(FunctionCallInfo fcinfo, int argument)
{
	Oid type = get_fn_expr_argtype(fcinfo->flinfo, argument);
	if (!OidIsValid(type))
		elog(ERROR, "could not determine the type of the value");

	MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
	KeyWriter *writer = palloc0(sizeof *writer);
	writer->context = CurrentMemoryContext;
	initStringInfo(&writer->key);
	MemoryContextSwitchTo(caller);

	writer->argument_type = find_type(writer, type, PG_GET_COLLATION());
	return writer;
}

xtc_prob_key_t key_of(KeyWriter *writer, Datum value)
{
	const KeyType *type = writer->argument_type;
	/* These values are their own keys, and may be too long to copy. */
	if (type->write == write_bytea || (type->write == write_text && !type->by_sort_key)) {
		const bytea *bytes = DatumGetByteaPP(value);
		return (xtc_prob_key_t){VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes)};
	}
	writer->key.len = 0;
	put_key(writer, type, value);
	return (xtc_prob_key_t){writer->key.data, writer->key.len};
}
