/* WebAssembly has one size of page, so there is no advice to give. */
#define madvise(...) ((void)0)
