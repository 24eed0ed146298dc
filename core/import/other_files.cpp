#include "core/import/other_files.h"

#include "core/base/files.h"
#include "core/import/schedule_keys.h"

#include <regex>

namespace lrlab::importing {
namespace {

constexpr const char* byItsLog = "; import the run's log of rates in its place";

std::ptrdiff_t linesMatching(const Strings& lines, const std::regex& pattern) {
    return std::ranges::count_if(lines,
                                 [&](const std::string& line) { return std::regex_search(line, pattern); });
}

bool isShellScript(const Source& source, const Strings& lines) {
    static const std::regex command(
        R"(^((export|source|set|torchrun|deepspeed|accelerate|python3?|srun|sbatch|mpirun) \S|\w+="?\$))");
    const std::string_view first = trim(source.text).substr(0, trim(source.text).find('\n'));
    return (first.starts_with("#!") && first.find("python") == std::string_view::npos) ||
           source.file.extension() == ".sh" ||
           (source.text.find(" --") != std::string::npos && linesMatching(lines, command) > 0 &&
            !isPython(source.text));
}

bool isToml(const Source& source, const Strings& lines) {
    static const std::regex table(R"(^\[\[?[A-Za-z_][\w.\- ]*\]\]?\s*(#.*)?$)");
    static const std::regex entry(R"(^[\w.\-]+ *= *\S)");
    static const std::regex ofPython(R"(^(import|from) |= *(dict\(|True|False|None))");
    const std::ptrdiff_t entries = linesMatching(lines, entry);
    return source.file.extension() == ".toml" || (entries > 0 && linesMatching(lines, table) > 0) ||
           (source.file.extension() != ".py" && entries > 1 && 2 * entries > std::ssize(lines) &&
            linesMatching(lines, ofPython) == 0);
}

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
    if (isShellScript(source, lines)) {
        throw InputError("", cat("the file is a shell script, whose flags lrlab does not read", byItsLog));
    }
    if (isToml(source, lines)) {
        throw InputError(
            "",
            cat("the file is TOML, or lines of key = value like it, which lrlab does not read", byItsLog));
    }
}

std::string otherTrainerOf(const Json& document) {
    static const std::vector<std::pair<const char*, Strings>> marks{
        {"GPT-NeoX", {"lr_decay_style", "train_iters"}},
        {"GPT-NeoX", {"lr-decay-style", "train-iters"}},
        {"nanotron", {"tokens", "optimizer"}},
        {"MaxText", {"warmup_steps_fraction"}},
        {"mlx-lm", {"iters", "model", "learning_rate"}},
        {"Axolotl", {"base_model", "micro_batch_size"}},
        {"Axolotl", {"base_model", "sequence_len"}},
        {"Ultralytics", {"lr0", "lrf"}},
        {"timm", {"sched", "opt"}},
        {"torchtune", {"checkpointer", "optimizer"}}};
    for (const auto& [trainer, keys] : marks) {
        if (std::ranges::all_of(keys, [&](const std::string& key) { return document.contains(key); }) &&
            !document.contains("lr_scheduler_type")) {
            return trainer;
        }
    }
    return {};
}

void refuseOtherConfig(const Json& document) {
    const Strings keys = scheduleKeysOf(document, [](const std::string&) { return false; });
    const std::string trainer = otherTrainerOf(document);
    if (keys.empty() && trainer.empty()) {
        throw InputError("", "found no schedule; expected an lrlab project, Transformers arguments, a "
                             "trainer_state.json or a DeepSpeed config");
    }
    const std::string holds = keys.empty() ? "" : cat(", and it has ", listed(keys));
    if (!trainer.empty()) {
        throw InputError("", cat("the file looks like a config of ", trainer, ", which lrlab does not read",
                                 holds, byItsLog));
    }
    throw InputError("", cat("nothing shows that the file is for Transformers or DeepSpeed, and other "
                             "trainers make other curves of ",
                             listed(keys), byItsLog,
                             std::ranges::count(keys, "learning_rate") > 0
                                 ? ", or if it is for Transformers, add lr_scheduler_type"
                                 : ""));
}

} // namespace lrlab::importing
