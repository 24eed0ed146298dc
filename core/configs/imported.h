#pragma once

#include "core/base/input_error.h"
#include "core/project/project.h"

// What reading another tool's file takes and gives.
namespace lrlab {

struct ImportOptions {
    /// The run's length, for files that do not say.
    std::optional<Step> steps;
    std::optional<Step> stepsPerEpoch;
    /// Which column holds the rate, when several could.
    std::string column;
    /// The log is of a run in progress, whose rate is taken to hold where the log does not show the rest.
    bool goesOn = false;
    /// Which of a folder's runs, or of a script's commands.
    std::string run;
    /// Empty to have it found.
    std::string encoding;
    /// The trainer that a config is for; empty to have it found.
    std::string format;
    /// What a config leaves open, by the field of the question.
    Answers answers;
    /// Someone is there to ask, also where one answer is the usual one.
    bool asksAll = false;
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
    enum class Need : std::uint8_t { Steps, StepsPerEpoch, Column, Encoding, Run, Format, Value };

    ImportQuestion(Need needed, const std::string& field, const std::string& problem, Strings columns = {})
        : InputError(field, problem), need(needed), choices(std::move(columns)) {}

    Need need;
    /// The values that `column`, `run` or `format` may take. For a value, the usual one if there is any.
    Strings choices;
};

} // namespace lrlab
