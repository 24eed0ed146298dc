#include "app/cli/config_flags.h"

#include "app/cli/shared_flags.h"
#include "core/configs/trainers.h"

namespace lrlab::cli {
namespace {

std::string flagFor(const ImportQuestion& question) {
    switch (question.need) {
    case ImportQuestion::Need::Steps: return "--steps N";
    case ImportQuestion::Need::StepsPerEpoch: return "--steps-per-epoch N";
    case ImportQuestion::Need::Column: return "--column NAME";
    case ImportQuestion::Need::Run: return "--run NAME";
    case ImportQuestion::Need::Encoding: return "--encoding NAME";
    case ImportQuestion::Need::Format: return "--format NAME";
    case ImportQuestion::Need::Value: break;
    }
    return question.field() == "processes" ? "--processes N" : cat("--set ", question.field(), "=VALUE");
}

} // namespace

void addConfigOptions(CLI::App& command, ImportOptions& options) {
    Strings names;
    std::ranges::transform(trainers(), std::back_inserter(names), &Kind::name);
    command.add_option("--format", options.format, "The config's trainer: " + join(names, ", "))
        ->type_name("NAME");
    command
        .add_option_function<std::string>(
            "--processes", [&options](const std::string& count) { options.answers["processes"] = count; },
            "How many train together, where the schedule depends on it")
        ->type_name("N");
    command
        .add_option_function<Strings>(
            "--set",
            [&options](const Strings& answers) {
                for (const std::string& answer : answers) {
                    const std::size_t equals = answer.find('=');
                    if (equals == std::string::npos) {
                        throw InputError("--set", "expected NAME=VALUE, got " + quote(answer));
                    }
                    options.answers[replaceAll(answer.substr(0, equals), "-", "_")] =
                        answer.substr(equals + 1);
                }
            },
            "A value that the config leaves open; may be repeated")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    command.add_option("--run", options.run, "Which of a folder's runs, or of a script's commands")
        ->type_name("NAME");
    addEncodingOption(command, options.encoding);
}

InputError withFlag(const ImportQuestion& question) {
    return {question.field(), cat(question.problem(), "; give ", flagFor(question))};
}

} // namespace lrlab::cli
