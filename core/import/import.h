#pragma once

#include "core/base/input_error.h"
#include "core/project/project.h"

// Projects from other tools' configs and logs, from tables of rates and from lrlab's own exports.
namespace lrlab {

struct ImportOptions {
    /// The run's length, for files that do not say.
    std::optional<Step> steps;
    std::optional<Step> stepsPerEpoch;
    /// Which column holds the rate, when several could.
    std::string column;
    /// The log is of a run in progress, whose rate is taken to hold where the log does not show the rest.
    bool goesOn = false;
    /// Which of a folder's runs.
    std::string run;
    /// Empty to have it found.
    std::string encoding;
};

struct Imported {
    /// `makePlan` accepts it. It has no data or model unless the file is a project.
    Project project;
    /// Such as "a DeepSpeed config".
    std::string source;
    /// All that was assumed, interpolated or left out.
    Strings notices;
    /// The export target that writes for the same tool.
    std::string exportTarget;
};

/// The file leaves something open that one of the options would settle. The text names no flag or dialog.
class ImportQuestion : public InputError {
public:
    enum class Need : std::uint8_t { Steps, StepsPerEpoch, Column, Encoding, Run };

    ImportQuestion(Need needed, const std::string& field, const std::string& problem, Strings columns = {})
        : InputError(field, problem), need(needed), choices(std::move(columns)) {}

    Need need;
    /// The values that `column` or `run` may take.
    Strings choices;
};

/// Finds the format from the content. Errors are InputErrors, which leave naming the file to the caller.
Imported importText(std::string_view bytes, const ImportOptions& options);
Imported importFile(const std::filesystem::path& path, const ImportOptions& options);

} // namespace lrlab
