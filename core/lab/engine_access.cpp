#include "core/lab/engine_access.h"

#include "core/base/input_error.h"
#include "core/project/own_task.h"

namespace lrlab {

RunOptions cardedRunOptions(const Plan& plan) {
    // Each run holds its final weights in memory, for another to start from.
    constexpr double mostWeightsKept = 2e7;
    return {.fetchWeights = parameterCount(plan.taskInfo.model.parameters) <= mostWeightsKept,
            .sampleGroups = true,
            .stopsToResume = true};
}

void EngineAccess::allowScript(EngineScript script) {
    interpreters_[script.path] = script.interpreter;
    restart(std::move(script));
}

void EngineAccess::forgetScripts() {
    interpreters_.clear();
    if (!host_.script().path.empty()) {
        restart({});
    }
}

bool EngineAccess::mayTrain(const Plan& plan) const {
    return plan.task && !plan.awaitsDescription && allows(scriptOf(plan.task->model));
}

void EngineAccess::serve(const std::string& script) {
    if (!allows(script)) {
        throw InputError("model", cat("the script ", script, " runs only once you have allowed it"));
    }
    if (script != host_.script().path) {
        restart({script, script.empty() ? "" : interpreters_.at(script)});
    }
    host_.startEngines();
}

void EngineAccess::prepare(const Plan& plan) {
    if (runs_.isOutdated(plan)) {
        throw InputError("", cat(fileNameOf(*subjectOf(plan.project)),
                                 " has changed since then; train the design again first"));
    }
    serve(scriptOf(trainableTask(plan).model));
}

SendRequest EngineAccess::sender() {
    return [this](Request request) { host_.send(std::move(request)); };
}

void EngineAccess::restart(EngineScript script) {
    onRestart();
    work_.abandon();
    host_.resetEngines(std::move(script));
}

DescribeRequestPtr EngineAccess::ask(const Spec& subject) {
    serve(scriptOf(subject));
    asked_ = subject;
    auto request = std::make_shared<DescribeRequest>(subject, sender());
    work_.add({request, WorkKind::Description, [this, request] {
                   return request->progress().done == 0 && host_.script().path.empty() && work_.hello();
               }});
    request->start();
    host_.notify(LabChange::Progress);
    return request;
}

void EngineAccess::withdraw(DescribeRequest& request) {
    request.abandon();
    host_.notify(LabChange::Progress);
}

} // namespace lrlab
