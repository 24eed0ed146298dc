#pragma once

#include "core/project/plan.h"
#include "core/results/metrics.h"
#include "core/results/run_clock.h"
#include "core/results/run_status.h"
#include "core/results/series.h"

#include <map>

namespace lrlab {

/// What marks a result as foreseen, and not measured.
struct ForecastMark {
    /// Else it is of the training loss.
    bool isValidated = false;
    /// The first step whose rate is above any that it was fitted to.
    std::optional<Step> unseenFrom;
};

/// What is known of a run: named series by step, and how it went. An engine's run, a stored run and a table
/// from elsewhere each give one, and views read nothing else.
class RunResult {
public:
    using SeriesByName = std::map<std::string, Series, std::less<>>;

    RunId id = newRunId();
    /// Null when it is not known. It need not be one that can be trained.
    PlanPtr plan;
    /// False while it waits for its turn.
    bool started = true;
    /// Empty while it runs and after a failure.
    std::optional<RunStatus> status;
    std::optional<std::string> failure;
    /// The steps that it took over from a checkpoint.
    Step inheritedSteps = 0;
    /// Of the steps that it took itself.
    double seconds = 0;
    /// The share that is done of a validation under way, and the time spent by then.
    double validating = 0;
    double secondsWhileValidating = 0;
    /// With the time of the steps that it inherited from a trunk.
    RunClock clock;
    /// An engine's own values after the last update.
    std::map<std::string, double> finalExtras;
    /// Why it differs from an unbroken run of its plan; empty when it does not.
    std::string inexact;
    std::optional<ForecastMark> forecast;

    const SeriesByName& allSeries() const { return series_; }
    bool has(std::string_view name) const { return series_.contains(name); }
    /// Empty for a name that it does not have.
    const Series& series(std::string_view name) const;
    /// A diverged run's last one is not finite. An engine gives one for each step.
    const Numbers& loss() const { return series(metric::loss).values(); }
    /// One past the last step that has any value.
    Step steps() const { return steps_; }
    /// The steps that it was meant to take, where that is known.
    Step length() const { return plan ? plan->timeline.steps : steps_; }

    void add(std::string_view name, Step step, double value);
    /// Adds a whole series, in place of any of that name.
    void set(std::string_view name, Series series);
    /// Lets `addTo` add to the series of that name, which it begins if there is none.
    void extend(std::string_view name, const std::function<void(Series&)>& addTo);
    /// Takes another plan with as many groups, whose series then go by that one's names.
    void replan(PlanPtr other);

    bool isTimed() const { return plan || clock.seconds() > 0; }
    bool done() const { return status || failure; }
    /// It finished or diverged, so there is no more to learn of it.
    bool isComplete() const { return status == RunStatus::Finished || status == RunStatus::Diverged; }
    /// The series' value at the last step, or of a finished run its last wherever that lies.
    std::optional<double> finalValue(std::string_view name) const;
    /// Without one, a series that ends in `_ema` is a script's or a log's own.
    bool hasEma() const;
    /// Whether its `ema` did better than its own weights at the last validation. It is then judged by that.
    bool averageIsBetter() const;
    /// The name of a series of validation, for the weights that it is judged by.
    std::string judged(std::string_view name) const;
    /// What runs are ranked by. Empty unless it finished.
    std::optional<double> score() const;
    /// Until it has taken `total` steps, at its pace so far, and with the validations on the way.
    std::optional<double> secondsLeft(Step total, bool validates = true) const;

private:
    SeriesByName series_;
    Step steps_ = 0;
};

using ResultPtr = std::shared_ptr<const RunResult>;

/// The highest rate of any group, as designed or else as logged.
std::optional<double> peakRateOf(const RunResult& result);

/// The final validation loss, or with none the last training loss. Empty when that is not finite.
std::optional<double> scoreOf(std::optional<double> validationLoss, std::optional<double> lastLoss);

} // namespace lrlab
