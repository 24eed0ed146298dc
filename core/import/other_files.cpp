#include "core/import/other_files.h"

#include "core/base/files.h"
#include "core/configs/schedule_keys.h"
#include "core/configs/trainers.h"

namespace lrlab::importing {
namespace {

constexpr const char* byItsLog = "; import the run's log of rates in its place";

} // namespace

void refuseOtherBytes(std::string_view bytes) {
    refuseLfsPointer(bytes);
    if (bytes.starts_with("PK\x03\x04")) {
        throw InputError("", "the file is a zip archive, as workbooks and training_args.bin are; save a "
                             "workbook as CSV, and arguments with their to_json_string()");
    }
    if (bytes.starts_with("\x1f\x8b")) {
        throw InputError("", "the file is compressed with gzip; unpack it first");
    }
    if (bytes.size() > 1 && bytes[0] == '\x80' && bytes[1] >= 2 && bytes[1] <= 5) {
        throw InputError("", "the file is a Python pickle, which lrlab never loads; save its values as JSON");
    }
}

void refuseOtherText(const Source& source) {
    if (isOwnExport(source.text)) {
        return;
    }
    const Strings lines = outerLines(source.text);
    const std::string start = lines.empty() ? "" : foldedName(lines.front());
    if (start.starts_with("<!doctype html") || start.starts_with("<html")) {
        throw InputError("", "the file is a web page; download the raw file that it shows");
    }
}

void refuseOtherConfig(const Config& config) {
    const Strings keys = scheduleKeysOf(config.values(), [](const std::string&) { return false; });
    const std::string trainer = otherTrainerOf(config);
    if (keys.empty() && trainer.empty()) {
        throw InputError("",
                         "found no schedule; expected an lrlab project, a trainer's config or command, or a "
                         "trainer_state.json");
    }
    const std::string holds = keys.empty() ? "" : cat(", and it has ", listed(keys));
    if (!trainer.empty()) {
        throw InputError("", cat("the file looks like a config of ", trainer, ", which lrlab does not read",
                                 holds, byItsLog));
    }
    throw InputError(
        "", cat("nothing shows that the file is for a trainer that lrlab reads, and others make other "
                "curves of ",
                listed(keys), byItsLog));
}

} // namespace lrlab::importing
