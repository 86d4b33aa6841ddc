// The stand-ins keep nothing in a handle.
#define CREATE(name)                     \
    extern "C" int name(void** handle) { \
        *handle = handle;                \
        return 0;                        \
    }

CREATE(cublasCreate_v2)
CREATE(cublasLtCreate)
CREATE(cusparseCreate)
