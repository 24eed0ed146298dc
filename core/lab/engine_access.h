#pragma once

#include "core/client/describe_request.h"
#include "core/lab/run_list.h"
#include "core/lab/work_list.h"

namespace lrlab {

/// The way to the engines that suit a plan: the built-in ones, or those of a script that the user has
/// allowed.
class EngineAccess {
public:
    EngineAccess(LabHost& host, const RunList& runs, WorkList& work)
        : host_(host), runs_(runs), work_(work) {}

    /// The user has said yes to running the script. Its engines start afresh, so that they read it anew.
    void allowScript(EngineScript script);
    /// Takes back every yes, and ends the engines that run a script.
    void forgetScripts();
    bool allows(const std::string& script) const { return script.empty() || interpreters_.contains(script); }
    /// False while its task is undescribed, or is a script that the user has not allowed.
    bool mayTrain(const Plan& plan) const;

    /// Starts the engines for this script, or with none the built-in ones, unless those are running. Throws
    /// an InputError for a script that is not allowed.
    void serve(const std::string& script);
    /// Serves the plan's model. Throws an InputError when it cannot be trained.
    void prepare(const Plan& plan);
    SendRequest sender();

    /// Asks about the user's own data or script. Throws as `serve` does.
    DescribeRequestPtr ask(const Spec& subject);
    /// What the last question was about. There must have been one.
    const Spec& asked() const { return *asked_; }
    void withdraw(DescribeRequest& request);

    /// Called before the engines are ended for others.
    std::function<void()> onRestart;

private:
    void restart(EngineScript script);

    LabHost& host_;
    const RunList& runs_;
    WorkList& work_;
    /// Of the scripts that may run.
    std::map<std::string, std::string> interpreters_;
    std::optional<Spec> asked_;
};

/// For a run that gets a card.
RunOptions cardedRunOptions(const Plan& plan);

} // namespace lrlab
