# culimit_embed(OUTPUT FILE...) writes the source file behind src/support/embedded.h.
function(culimit_embed output)
  set(blobs "")
  set(rows "")
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER "culimit_embedded_${name}" symbol)
    string(APPEND blobs "asm(R\"asm(
.pushsection .rodata
.balign 16
${symbol}:
.incbin \"${file}\"
${symbol}_end:
.byte 0
.popsection
)asm\");
extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${symbol}[], ${symbol}_end[];
")
    string(APPEND rows "        {\"${name}\", {${symbol}, ${symbol}_end}},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT "#include \"support/embedded.h\"
@blobs@
std::span<const culimit::EmbeddedFile> culimit::embedded_files() {
    static const EmbeddedFile files[] = {
@rows@    };
    return files;
}
")
  set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${ARGN}")
endfunction()
