// libFuzzer's way in. LRLAB_FUZZ_SOURCE names the reader.
#include "core/base/files.h"
#include "core/base/memory_limit.h"
#include "tests/fuzz/text_readers.h"

#include <cstdint>
#include <cstdlib>

namespace lrlab {

/// In place of the machine's, so that an allocation that skips `requireRoom` exceeds libFuzzer's limit.
double memoryLimit() { return 64e6; }

} // namespace lrlab

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static const lrlab::TemporaryFolder folder;
    static const char* const source = std::getenv("LRLAB_FUZZ_SOURCE");
    lrlab::test::tryReader(source ? source : "", {reinterpret_cast<const char*>(bytes), size}, folder.path());
    return 0;
}
