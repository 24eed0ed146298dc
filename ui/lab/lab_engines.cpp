// Which engines the lab runs on, the scripts that they may run, and what becomes of runs when they end.
#include "core/base/input_error.h"
#include "core/project/own_task.h"
#include "ui/lab/lab.h"

namespace lrlab::ui {

void Lab::allowScript(Engines::Script script) {
    interpreters_[script.path] = script.interpreter;
    restartEngines(std::move(script));
}

void Lab::forgetScripts() {
    interpreters_.clear();
    if (!engines_.script().path.empty()) {
        restartEngines({});
    }
}

bool Lab::isOutdated(const Plan& plan) const {
    return design_ && fileHasChanged(plan.project, design_->project);
}

bool Lab::mayTrain(const Plan& plan) const {
    return plan.task && !plan.awaitsDescription && allows(scriptOf(plan.task->model));
}

void Lab::prepare(const Plan& plan) {
    if (isOutdated(plan)) {
        throw InputError("", cat(fileNameOf(*subjectOf(plan.project)),
                                 " has changed since then; train the design again first"));
    }
    serve(scriptOf(trainableTask(plan).model));
}

void Lab::serve(const std::string& script) {
    if (!allows(script)) {
        throw InputError("model", cat("the script ", script, " runs only once you have allowed it"));
    }
    if (script != engines_.script().path) {
        restartEngines({script, script.empty() ? "" : interpreters_.at(script)});
    }
    engines_.start();
}

void Lab::restartEngines(Engines::Script script) {
    retrainer_.stopFollowing();
    for (Experiment* experiment : inProgress()) {
        if (auto* run = dynamic_cast<Run*>(experiment)) {
            run->receive(event::Ended{run->id(), RunStatus::Stopped, run->record().seconds});
        } else if (auto* queued = dynamic_cast<QueuedExperiment*>(experiment)) {
            queued->abandon();
        } else {
            experiment->stop();
        }
    }
    queue_->abandon();
    forkPrefix_.reset();
    followFinder();
    engines_.reset(std::move(script));
    retrainer_.forgetEngine();
    announce();
}

InquiryPtr Lab::ask(const Spec& subject) {
    serve(scriptOf(subject));
    std::erase_if(inquiries_, std::mem_fn(&Inquiry::done));
    stopDeadline_.stop();
    inquiries_.emplace_back(std::make_shared<Inquiry>(subject, sender()))->start();
    announce();
    return inquiries_.back();
}

void Lab::withdraw(Inquiry& inquiry) {
    inquiry.stop();
    announce();
}

void Lab::engineLost(const QString& what, bool wasLast) {
    if (!wasLast) {
        emit problem(what + ' ' + tr("Its curves are kept, and its unfinished runs go to the others."));
        return;
    }
    for (Experiment* experiment : inProgress()) {
        experiment->receive(event::Failed{.message = what.toStdString()});
    }
    retrainer_.stopFollowing();
    followRetrainer();
    followFinder();
    retrainer_.forgetEngine();
    emit updated();
    emit problem(what + ' ' +
                 tr("Your design and the curves so far are kept, and Train starts a new engine."));
}

} // namespace lrlab::ui
