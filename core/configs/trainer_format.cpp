#include "core/configs/trainer_format.h"

#include <cmath>

namespace lrlab {
namespace {

Section answerIn(const ImportOptions& options, bool mayTakeUsual, const std::string& name,
                 const std::string& question, const std::string& usual, Strings& notices) {
    if (options.answers.contains(name)) {
        return {Json{{name, options.answers.at(name)}}, ""};
    }
    if (usual.empty() || options.asksAll || !mayTakeUsual) {
        throw ImportQuestion(ImportQuestion::Need::Value, name, question,
                             usual.empty() ? Strings() : Strings{usual});
    }
    notices.push_back(cat(name, ": ", question, "; none was given, so it is taken to be ", usual));
    return {Json{{name, usual}}, ""};
}

} // namespace

Step ConfigReading::epoch(const std::string& key, double epochs, const char* unit) const {
    if (!options.stepsPerEpoch) {
        throw ImportQuestion(ImportQuestion::Need::StepsPerEpoch, settings.path(key),
                             cat("the run lasts ", epochs, epochs == 1 ? " epoch" : " epochs",
                                 ", and the file does not say how many ", unit, " an epoch has"));
    }
    return *options.stepsPerEpoch;
}

Section ConfigReading::answer(const std::string& name, const std::string& question, const std::string& usual,
                              Strings& notices) const {
    return answerIn(options, config.file.empty(), name, question, usual, notices);
}

Step ConfigReading::processes(const std::string& why, const std::string& usual, Strings& notices) const {
    return config.processes && !options.answers.contains("processes")
               ? *config.processes
               : answerIn(options, true, "processes", why + ", and the file does not say how many there are",
                          usual, notices)
                     .whole("processes", {}, 1, 1'000'000);
}

Step checkedLength(double steps, const std::string& path) {
    if (std::isnan(steps) || steps < 1 || steps > limits::scheduleSteps) {
        throw InputError(
            path, cat("expected a run of 1 to ", counted(limits::scheduleSteps, "step"), ", got ", steps));
    }
    return static_cast<Step>(steps);
}

void addScaledGroup(Project& project, const std::string& name, Strings patterns, double scale) {
    if (scale != 1) {
        project = withExplicitGroups(std::move(project));
        project.groups.back().name = "others";
        project.groups.insert(
            project.groups.end() - 1,
            {.name = name, .match = std::move(patterns), .lrScale = roundToDigits(scale, 14)});
    }
}

} // namespace lrlab
