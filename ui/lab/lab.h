#pragma once

#include "core/experiments/grid_sweep.h"
#include "core/experiments/inquiry.h"
#include "core/experiments/rate_finder.h"
#include "core/experiments/surveys.h"
#include "ui/lab/engines.h"
#include "ui/lab/finding.h"
#include "ui/lab/run_entry.h"

#include <QElapsedTimer>
#include <QTimer>

namespace lrlab::ui {

/// Losses on different data mean different things.
bool comparable(const Project& a, const Project& b);

/// The engines and the experiments on them: the runs so far, the latest range test and the maps.
class Lab : public QObject {
    Q_OBJECT
public:
    struct Fork {
        PlanPtr plan;
        std::string title;
    };

    /// `engineCommand` starts an engine, and takes `--device`.
    Lab(QStringList engineCommand, QString device, QObject* parent = nullptr);

    /// Starts a run from step 0 that is kept, in place of the current one, and stops any other in progress.
    /// Throws an InputError when the plan cannot be trained.
    /// `design` is what the run stands for, if that is not its plan.
    void train(const PlanPtr& plan, const QString& title = {}, const PlanPtr& design = {});
    /// Brings the current run round to an edited design, or starts one, unless a kept run has that design,
    /// which is then shown. `plan` is the design or a trial of it. Throws as `train` does.
    void retrain(const PlanPtr& plan, const PlanPtr& design, bool dragging);
    /// Keeps the current run, if there is one. The next edit starts another.
    void keepCurrent();
    /// The first of the runs while that follows the design; else null.
    const RunEntry* current() const;
    bool hasKeptRunOf(const Plan& design) const;

    /// Adds a run of each fork's plan, which goes on from that step of the trunk's.
    void fork(const RunEntry& trunk, Step step, const std::vector<Fork>& forks);
    /// Adds a run of each plan from step 0, beside any in progress.
    void trainBeside(const std::vector<Fork>& runs);
    /// Trains the run's plan under further seeds, until it has `seeds` in all.
    void repeat(int number, Step seeds);

    /// Starts a range test, beside any run in progress. Throws an InputError as `RateFinder` does.
    void findRate(const PlanPtr& plan, const SweepOptions& options);
    /// Puts a curve that was made elsewhere in the range test's place.
    void adoptCurve(Sweep curve, std::string fileName);
    /// Starts a map, which `refines` the one shown or replaces them all. Throws as `GridSweep` does.
    void startMap(const PlanPtr& plan, std::vector<GridAxis> axes, bool refines);
    void continueMap();
    void stopMap();
    /// Goes back from a refined map to the one that it came from.
    void leaveMap();

    /// Starts a survey in place of the last of its kind. It gets no card. Throws as `train` does.
    RunPtr startSurvey(Survey survey, const PlanPtr& plan);
    void dropSurvey(Survey survey);
    bool isSurvey(const Experiment& experiment) const;

    void setPaused(bool paused);
    void stop();
    /// For when another project is opened: stops, drops the range test, maps, surveys and current run, and
    /// hides runs on other data.
    void setAside();
    /// Tells the lab which design is on screen.
    void setDesign(const PlanPtr& design);
    /// The number of that design's newest run; 0 when it has none.
    int runOfDesign() const { return runOfDesign_; }

    /// The foremost of the experiments in progress, or null.
    const Experiment* active() const;
    /// The same, but null for a run that is too brief to pause or to show the progress of.
    const Experiment* prolonged() const;
    /// The one that started or ended last; null before the first.
    const Experiment* latest() const;

    /// The newest first.
    const std::vector<RunEntry>& runs() const { return runs_; }
    /// Null when no card has that number.
    const RunEntry* entry(int number) const;
    /// A current run that is given a name, a colour or a pin is kept.
    void editCard(int number, const std::function<void(RunCard&)>& edit);
    void setWeightsFile(int number, const std::filesystem::path& file) {
        placeOf(number)->weightsFile = file;
    }
    /// Stops the run and returns its card, which `insertRuns` can put back.
    RunEntry removeRun(int number);
    /// Adds runs that have ended. One that is here already and has the number of one of them gets another.
    void insertRuns(std::vector<RunEntry> entries);
    /// Lets the next run's number follow the highest in the list.
    void restartNumbers();

    const RateFinder* finder() const { return finder_.get(); }
    const std::optional<Finding>& finding() const { return finding_; }
    /// The last that was started and not left; else null.
    const GridSweep* map() const { return maps_.empty() ? nullptr : maps_.back().get(); }
    bool mapIsRefined() const { return maps_.size() > 1; }

    /// The user has said yes to running the script. Its engines start afresh, so that they read it anew.
    void allowScript(Engines::Script script);
    /// Takes back every yes, and ends the engines that run a script.
    void forgetScripts();
    /// Starts the engines for this script, or with none the built-in ones, unless those are running. Throws
    /// an InputError for a script that is not allowed.
    void serve(const std::string& script);
    /// Whether the plan's data or script has changed since, so that it cannot be trained again.
    bool isOutdated(const Plan& plan) const;
    /// False while its task is undescribed, or is a script that the user has not allowed.
    bool mayTrain(const Plan& plan) const;
    bool allows(const std::string& script) const { return script.empty() || interpreters_.contains(script); }
    /// Asks about the user's own data or script. Throws an InputError for a script that is not allowed.
    InquiryPtr ask(const Spec& subject);
    void withdraw(Inquiry& inquiry);
    /// The share of its data that a run in progress has read, while it does.
    std::optional<double> loading() const {
        return loading_.first != 0 && active() ? std::optional(loading_.second) : std::nullopt;
    }

    /// For all engines together. Empty while none is ready.
    const std::optional<event::Hello>& hello() const { return hello_; }
    Engines& engines() { return engines_; }
    const Engines& engines() const { return engines_; }

signals:
    /// Experiments have news. However fast it comes, this is sent at most once a frame.
    void updated();
    /// A run was added or removed, or its card was edited.
    void runsChanged();
    /// The range of good values came, went or moved.
    void findingChanged();
    void engineChanged();
    void problem(const QString& message);
    void notice(const QString& message);
    /// The user's script raised an exception.
    void traced(const QString& traceback);

private:
    void receive(const Event& event);
    void engineLost(const QString& what, bool wasLast);
    /// Makes sure that the engines are those for the plan's model. Throws an InputError when it cannot be
    /// trained.
    void prepare(const Plan& plan);
    void restartEngines(Engines::Script script);
    void begin(Experiment& experiment);
    /// Hides the runs that cannot be drawn beside the newest, and those past the colours that there are.
    void hideUnlike(const RunEntry& newest);
    void followRetrainer();
    void followFinder();
    void setFinding(std::optional<Finding> finding);
    void addForks(Step step, const std::vector<Fork>& forks, const Run* prefix, const std::string& inexact);
    std::vector<RunEntry>::iterator placeOf(int number);
    static RunOptions optionsFor(const Plan& plan);
    /// Removes the current run, or keeps it if Train began it.
    void dropCurrent();
    /// Sends `updated` as soon as a frame has passed since the last, or when `urgent` at the next turn.
    void announce(bool urgent = false);
    std::vector<Experiment*> inProgress() const;
    SendRequest sender();

    Engines engines_;
    /// Of the scripts that may run.
    std::map<std::string, std::string> interpreters_;
    std::vector<InquiryPtr> inquiries_;
    std::pair<RunId, double> loading_;
    std::optional<event::Hello> hello_;
    std::vector<RunEntry> runs_;
    int runsStarted_ = 0;
    Retrainer retrainer_;
    /// The design that the current run is a trial of; null when it trains the design itself.
    PlanPtr trialOf_;
    PlanPtr design_;
    int runOfDesign_ = 0;
    std::unique_ptr<RateFinder> finder_;
    std::optional<Finding> finding_;
    std::vector<std::unique_ptr<GridSweep>> maps_;
    std::map<Survey, RunPtr> surveys_;
    /// Of forks and repeats. The pointer lets const members hand it out to be driven.
    std::unique_ptr<RunQueue> queue_ = std::make_unique<RunQueue>();
    /// The run to the last fork's step, which the next fork there need not train again.
    RunPtr forkPrefix_;
    /// The range test, a map or the queue if that started or ended last; null for the newest run.
    const Experiment* latest_ = nullptr;
    QTimer frame_;
    QElapsedTimer sinceFrame_;
    /// Ends the belief that the current run is brief.
    QTimer overdue_;
    QTimer stopDeadline_;
};

} // namespace lrlab::ui
