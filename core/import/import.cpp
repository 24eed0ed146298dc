#include "core/import/import.h"

#include "core/analysis/samples.h"
#include "core/base/files.h"
#include "core/base/text_decoder.h"
#include "core/configs/trainers.h"
#include "core/import/import_format.h"
#include "core/import/log_schedule.h"
#include "core/import/other_files.h"
#include "core/logs/log_search.h"
#include "core/logs/read_log.h"
#include "core/project/plan.h"

namespace lrlab {
namespace importing {

extern const Format projectDocument, pythonExport, trainerState, valueList, rateTable;

namespace {

/// The first that recognises a file reads it. What is left is a trainer's config, or is refused.
constexpr std::array formats{&projectDocument, &pythonExport, &trainerState, &valueList, &rateTable};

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
    refuseOtherBytes(bytes);
    Source source{.text = unfenced(decodeOrAsk(bytes, encoding)), .file = file};
    if (trim(source.text).empty()) {
        throw InputError("", "the file is empty");
    }
    refuseOtherText(source);
    return source;
}

Imported readTrainers(const Config& config, const ImportOptions& options) {
    const TrainerFormat* trainer = trainerOf(config, options);
    if (!trainer) {
        refuseOtherConfig(config);
    }
    return importConfig(config, *trainer, options);
}

Imported readAnyFormat(Source source, const ImportOptions& options) try {
    if (!isOwnExport(source.text) && (!options.format.empty() || isShellScript(source.text, source.file) ||
                                      isToml(source.text, source.file))) {
        return readTrainers(parseConfig(source.text, source.file, options), options);
    }
    std::optional<ParsedText> parsed = readDocument(source.text, source.file);
    source.document = parsed ? std::optional(std::move(parsed->values)) : std::nullopt;
    const auto format =
        std::ranges::find_if(formats, [&](const Format* one) { return one->recognises(source); });
    if (format == formats.end()) {
        return readTrainers({source.text, source.file, parsed.value().syntax, source.document.value()},
                            options);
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

/// A single table or trainer state has a format of its own, which reads more of it than the rate.
bool isOnlyReadAsLog(const std::filesystem::path& path) try {
    if (std::filesystem::is_directory(path)) {
        return true;
    }
    const std::string_view format = findRuns(path).front().format->label;
    return format != "CSV" && format != "Transformers";
} catch (const std::runtime_error&) {
    return false;
}

Imported readAsLog(const std::filesystem::path& path, const ImportOptions& options) try {
    return importLog(*readLog({{path, options.run}}), options);
} catch (const SeveralRuns& several) {
    Strings names;
    std::ranges::transform(several.runs, std::back_inserter(names), &ListedRun::name);
    throw ImportQuestion(ImportQuestion::Need::Run, "", several.problem(), names);
}

Imported importFrom(const std::function<Imported()>& read, const ImportOptions& options,
                    const std::filesystem::path& file) {
    for (const auto& [name, count] :
         {std::pair("steps", options.steps), std::pair("steps_per_epoch", options.stepsPerEpoch)}) {
        if (count && (*count < 1 || *count > limits::scheduleSteps)) {
            throw InputError(name, cat("expected from 1 to ", grouped(limits::scheduleSteps), " steps, got ",
                                       grouped(*count)));
        }
    }
    Imported imported = read();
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
    using namespace importing;
    return importFrom([&] { return readAnyFormat(sourceOf(bytes, options.encoding, {}), options); }, options,
                      {});
}

Imported importFile(const std::filesystem::path& path, const ImportOptions& options) {
    using namespace importing;
    const auto read = [&] {
        if (isOnlyReadAsLog(path)) {
            return readAsLog(path, options);
        }
        try {
            const std::string bytes = readFile(path, limits::projectBytes);
            return readAnyFormat(sourceOf(bytes, options.encoding, realFileOf(path)), options);
        } catch (const StepGivenTwice&) {
            // With a loss beside the rate it is a run's log, and this was a restart.
            if (looksLikeLog(path)) {
                return readAsLog(path, options);
            }
            throw;
        }
    };
    return importFrom(read, options, realFileOf(path));
}

} // namespace lrlab
