#include "core/import/import.h"

#include "core/base/files.h"
#include "core/base/text_decoder.h"
#include "core/import/import_format.h"
#include "core/import/other_files.h"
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

Source sourceOf(std::string_view bytes, const std::string& encoding, const std::filesystem::path& file) {
    refuseOtherBytes(bytes, file);
    Source source{.text = unfenced(decodeOrAsk(bytes, encoding)), .file = file};
    if (trim(source.text).empty()) {
        throw InputError("", "the file is empty");
    }
    refuseOtherText(source);
    return source;
}

Imported readAnyFormat(Source source, const ImportOptions& options) try {
    source.document = readDocument(source);
    const auto format =
        std::ranges::find_if(formats, [&](const Format* one) { return one->recognises(source); });
    if (format == formats.end()) {
        refuseOtherConfig(source.document.value());
    }
    Imported imported = (*format)->read(source, options);
    if (imported.exportTarget.empty()) {
        imported.exportTarget = (*format)->exportTarget;
    }
    return imported;
} catch (const ImportQuestion&) {
    throw;
} catch (const InputError& error) {
    // Such tags do no harm on settings that are not needed.
    if (source.text.find("!!python/") == std::string::npos) {
        throw;
    }
    throw InputError("", cat("the file is YAML with Python tags, whose objects lrlab never builds, and "
                             "without them it fails: ",
                             error.what()));
}

Imported importFrom(std::string_view bytes, const ImportOptions& options, const std::filesystem::path& file) {
    for (const auto& [name, count] :
         {std::pair("steps", options.steps), std::pair("steps_per_epoch", options.stepsPerEpoch)}) {
        if (count && (*count < 1 || *count > limits::scheduleSteps)) {
            throw InputError(name, cat("expected from 1 to ", grouped(limits::scheduleSteps), " steps, got ",
                                       grouped(*count)));
        }
    }
    Imported imported = readAnyFormat(sourceOf(bytes, options.encoding, file), options);
    Project& project = imported.project;
    project.folder = file.parent_path();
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
    return importing::importFrom(bytes, options, realFileOf(path));
}

} // namespace lrlab
