#include "core/import/import.h"

#include "core/base/files.h"
#include "core/base/text_decoder.h"
#include "core/import/import_format.h"
#include "core/project/plan.h"

namespace lrlab {
namespace importing {

extern const Format projectDocument, pythonExport, trainerState, deepSpeedConfig, transformersArguments,
    valueList, rateTable;

namespace {

/// The first that recognises a file reads it.
constexpr std::array formats{&projectDocument,       &pythonExport, &trainerState, &deepSpeedConfig,
                             &transformersArguments, &valueList,    &rateTable};

/// Text copied from a Markdown page may come with its fence. Lines keep their numbers.
std::string unfenced(std::string text) {
    const std::string_view inner = trim(text);
    const std::size_t opening = inner.find_first_of("\r\n");
    if (!inner.starts_with("```") || !inner.ends_with("```") || opening == std::string_view::npos) {
        return text;
    }
    return cat(text.substr(0, text.find('`')), inner.substr(opening, inner.size() - opening - 3));
}

std::string decodeOrAsk(std::string_view bytes, const std::string& encoding) try {
    return decodeText(bytes, encoding);
} catch (const EncodingError& error) {
    throw ImportQuestion(ImportQuestion::Need::Encoding, "", error.problem());
}

Source sourceOf(std::string_view bytes, const std::string& encoding) {
    if (bytes.starts_with("PK\x03\x04")) {
        throw InputError("", "the file is a zip archive, as workbooks and training_args.bin are; save a "
                             "workbook as CSV, and arguments with their to_json_string()");
    }
    Source source{.text = unfenced(decodeOrAsk(bytes, encoding))};
    if (trim(source.text).empty()) {
        throw InputError("", "the file is empty");
    }
    source.document = readDocument(source.text);
    return source;
}

Imported importFrom(std::string_view bytes, const ImportOptions& options,
                    const std::filesystem::path& folder) {
    for (const auto& [name, count] :
         {std::pair("steps", options.steps), std::pair("steps_per_epoch", options.stepsPerEpoch)}) {
        if (count && (*count < 1 || *count > limits::scheduleSteps)) {
            throw InputError(name, cat("expected from 1 to ", grouped(limits::scheduleSteps), " steps, got ",
                                       grouped(*count)));
        }
    }
    const Source source = sourceOf(bytes, options.encoding);
    const auto format =
        std::ranges::find_if(formats, [&](const Format* one) { return one->recognises(source); });
    if (format == formats.end()) {
        throw InputError("", "found no schedule; expected the key lrlab (a project), learning_rate "
                             "(Transformers arguments), log_history (a trainer state), or scheduler or "
                             "optimizer with a type (DeepSpeed)");
    }
    Imported imported = (*format)->read(source, options);
    Project& project = imported.project;
    project.folder = folder;
    if (options.stepsPerEpoch && !project.data && !project.settings.find("steps_per_epoch")) {
        project.settings =
            project.settings.with("steps_per_epoch", static_cast<double>(*options.stepsPerEpoch));
    }
    const PlanPtr plan = makePlan(project);
    if (options.steps && *options.steps != plan->timeline.steps) {
        imported.notices.push_back(cat("the file's own length of ", counted(plan->timeline.steps, "step"),
                                       " is kept, in place of ", grouped(*options.steps)));
    }
    imported.notices.insert(imported.notices.end(), plan->notices.begin(), plan->notices.end());
    return imported;
}

} // namespace
} // namespace importing

Imported importText(std::string_view bytes, const ImportOptions& options) {
    return importing::importFrom(bytes, options, {});
}

Imported importFile(const std::filesystem::path& path, const ImportOptions& options) {
    const std::string bytes = readFile(path, limits::projectBytes);
    return importing::importFrom(bytes, options, std::filesystem::absolute(path).parent_path());
}

} // namespace lrlab
