#include "core/store/run_tables.h"

#include "core/analysis/seed_results.h"
#include "core/project/variables.h"
#include "core/tables/csv.h"

#include <algorithm>
#include <ostream>
#include <span>

namespace lrlab {
namespace {

std::span<const GroupPlan> plannedGroups(const RunResult& result) {
    return result.plan ? result.plan->groups : std::span<const GroupPlan>();
}

std::string leadOf(const NamedRun& named) {
    const PlanPtr& plan = named.result->plan;
    return cat(named.number, ",", csvText(named.name), ",", plan ? cat(seedOf(*plan)) : "", ",");
}

/// Unlike `csvNumber`, it spells out the NaN of a run that diverged.
std::string lossCell(std::optional<double> loss) { return loss ? exact(*loss) : ""; }

void writeRunRows(std::ostream& out, const NamedRun& named, const Strings& groups, bool anyIsLogged) {
    const RunResult& result = *named.result;
    const std::span<const GroupPlan> own = plannedGroups(result);
    const std::string lead = leadOf(named);
    std::vector<std::size_t> places;
    places.reserve(groups.size());
    for (const std::string& name : groups) {
        places.push_back(std::ranges::find(own, name, &GroupPlan::name) - own.begin());
    }
    const Step epoch = result.plan ? result.plan->timeline.stepsPerEpoch.value_or(0) : 0;
    for (Step step = 0; step < result.steps(); ++step) {
        const auto place = static_cast<double>(step);
        const std::optional<double> loss = result.series(metric::loss).at(step);
        const std::optional<double> validated = result.series(metric::validationLoss).at(step);
        if (!loss && !validated && !result.series(metric::loggedRate).at(step)) {
            continue;
        }
        out << lead << cat(step) << ',' << (epoch > 0 ? exact(place / static_cast<double>(epoch)) : "") << ','
            << (result.isTimed() ? fixed(result.clock.secondsAt(place), 6) : "") << ',' << lossCell(loss)
            << ',' << lossCell(validated) << ',' << csvNumber(result.series(metric::accuracy).at(step));
        for (const Channel channel : allChannels) {
            for (const std::size_t group : places) {
                out << ',' << (group < own.size() ? csvNumber(result.plan->value(group, channel, step)) : "");
            }
        }
        out << (anyIsLogged ? "," + csvNumber(result.series(metric::loggedRate).at(step)) : "");
        out << '\n';
    }
}

} // namespace

void writeRuns(std::ostream& out, const std::vector<NamedRun>& runs) {
    Strings groups;
    for (const NamedRun& named : runs) {
        for (const GroupPlan& group : plannedGroups(*named.result)) {
            if (std::ranges::count(groups, group.name) == 0) {
                groups.push_back(group.name);
            }
        }
    }
    out << "run,name,seed,step,epoch,seconds,loss,val_loss,val_accuracy";
    for (const Channel channel : allChannels) {
        for (const std::string& group : groups) {
            out << ',' << csvText(metric::ofGroup(channelName(channel), group));
        }
    }
    const bool anyIsLogged =
        std::ranges::any_of(runs, [](const NamedRun& one) { return one.result->has(metric::loggedRate); });
    out << (anyIsLogged ? cat(",", metric::loggedRate) : "") << '\n';
    for (const NamedRun& named : runs) {
        writeRunRows(out, named, groups, anyIsLogged);
    }
}

void writeResults(std::ostream& out, const std::vector<NamedRun>& runs) {
    const bool regresses = std::ranges::any_of(
        runs, [](const NamedRun& one) { return one.result->has(metric::rootMeanSquare); });
    out << "run,name,seed,status,steps,peak,train_loss,val_loss,val_accuracy,seconds"
        << (regresses ? ",val_rmse,val_mae,val_r2\n" : "\n");
    for (const NamedRun& named : runs) {
        const RunResult& result = *named.result;
        if (result.forecast) {
            const std::string loss = csvNumber(result.series(metric::forecast).last());
            out << cat(leadOf(named), "forecast,", result.steps(), ",,",
                       result.forecast->isValidated ? "," + loss : loss + ",", ",,",
                       regresses ? ",,,\n" : "\n");
            continue;
        }
        out << cat(leadOf(named),
                   result.status ? statusName(*result.status) : (result.failure ? "failed" : "running"), ",",
                   result.steps(), ",", csvNumber(peakRateOf(result)), ",",
                   csvNumber(lateTrainingLoss(result)), ",",
                   lossCell(result.finalValue(metric::validationLoss)), ",",
                   csvNumber(result.finalValue(metric::accuracy)), ",",
                   result.isTimed() ? cat(result.clock.seconds()) : "");
        for (const std::string_view name : metric::ofRegression) {
            out << (regresses ? "," + csvNumber(result.finalValue(name)) : "");
        }
        out << '\n';
    }
}

} // namespace lrlab
