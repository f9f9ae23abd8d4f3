// Counts three keys through the bindings that bindgen makes.
#![allow(non_camel_case_types, non_upper_case_globals, dead_code)]
include!("bindings.rs");

fn main() {
    let mut sketch = std::ptr::null_mut();
    unsafe {
        assert_eq!(xtc_hll_create(10, &mut sketch), 0);
        for key in ["a", "b", "a", "c"] {
            xtc_hll_add(sketch, key.as_ptr().cast(), key.len() as _);
        }
        println!("{}", xtc_hll_count(sketch));
    }
}
