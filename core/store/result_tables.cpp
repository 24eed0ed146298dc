#include "core/store/result_tables.h"

#include "core/base/csv.h"
#include "core/experiments/seed_results.h"
#include "core/project/edits.h"

#include <cmath>
#include <ostream>

namespace lrlab {
namespace {

std::string cellText(std::optional<double> value) {
    return value && !std::isnan(*value) ? exact(*value) : "";
}

std::string leadOf(const NamedRun& named) {
    return cat(named.number, ",", csvText(named.name), ",", seedOf(*named.run->plan()), ",");
}

void writeRunRows(std::ostream& out, const NamedRun& named, const Strings& groups) {
    const Plan& plan = *named.run->plan();
    const RunRecord& record = named.run->record();
    const std::string lead = leadOf(named);
    std::vector<std::size_t> places;
    places.reserve(groups.size());
    for (const std::string& name : groups) {
        places.push_back(std::ranges::find(plan.groups, name, &GroupPlan::name) - plan.groups.begin());
    }
    auto validation = record.validations.begin();
    for (Step step = 0; step < record.steps(); ++step) {
        const auto place = static_cast<double>(step);
        const auto epoch = plan.timeline.stepsPerEpoch;
        out << lead << cat(step) << ',' << (epoch ? exact(place / static_cast<double>(*epoch)) : "") << ','
            << fixed(record.clock.secondsAt(place), 6) << ',' << exact(record.loss[step]) << ',';
        if (validation != record.validations.end() && validation->step == step) {
            out << exact(validation->loss) << ',' << cellText(validation->accuracy);
            ++validation;
        } else {
            out << ',';
        }
        for (const Channel channel : allChannels) {
            for (const std::size_t group : places) {
                out << ',' << (group < plan.groups.size() ? cellText(plan.value(group, channel, step)) : "");
            }
        }
        out << '\n';
    }
}

} // namespace

void writeSweeps(std::ostream& out, const RateFinder& finder) {
    const SweepOptions& options = finder.options();
    const bool overlaid = !options.overlayValues.empty();
    out << "seed," << (overlaid ? csvText(options.overlay) + "," : "")
        << (options.sweepsRate() ? "lr" : options.variable) << ",loss\n";
    const auto write = [&](const Sweep& sweep, std::int64_t seed, std::optional<double> overlay) {
        for (std::size_t i = 0; i < sweep.losses.size(); ++i) {
            out << cat(laterSeed(*finder.design(), seed), ",", overlaid ? cellText(overlay) + "," : "",
                       sweep.rates[i], ",", sweep.losses[i], "\n");
        }
    };
    for (std::int64_t seed = 0; const Sweep& sweep : finder.sweeps()) {
        write(sweep, seed++, {});
    }
    for (std::size_t i = 0; const Sweep& sweep : finder.overlays()) {
        write(sweep, 0, options.overlayValues[i++]);
    }
}

std::string gridHeader(const GridSweep& grid) {
    std::string header;
    for (const GridAxis& axis : grid.axes()) {
        header += csvText(axis.variable.name) + ",";
    }
    return header + "status,steps,loss,val_loss,val_accuracy,seconds,problem";
}

std::string gridRow(const Numbers& values, const GridCell& cell) {
    std::string row;
    for (const double value : values) {
        row += exact(value) + ",";
    }
    const bool ran = cell.state != CellState::Invalid;
    return cat(row, cellStateNames.at(static_cast<std::size_t>(cell.state)), ",", cell.steps, ",",
               ran ? exact(cell.loss) : "", ",", cellText(cell.validationLoss), ",", cellText(cell.accuracy),
               ",", cell.seconds, ",", csvText(cell.problem));
}

void writeGrid(std::ostream& out, const GridSweep& grid) {
    out << gridHeader(grid) << '\n';
    for (std::size_t cell = 0; cell < grid.cells().size(); ++cell) {
        if (grid.cells()[cell].settled()) {
            out << gridRow(grid.valuesOf(cell), grid.cells()[cell]) << '\n';
        }
    }
}

void writeRuns(std::ostream& out, const std::vector<NamedRun>& runs) {
    Strings groups;
    for (const NamedRun& named : runs) {
        for (const GroupPlan& group : named.run->plan()->groups) {
            if (std::ranges::count(groups, group.name) == 0) {
                groups.push_back(group.name);
            }
        }
    }
    out << "run,name,seed,step,epoch,seconds,loss,val_loss,val_accuracy";
    for (const Channel channel : allChannels) {
        for (const std::string& group : groups) {
            out << ',' << csvText(cat(channelName(channel), "/", group));
        }
    }
    out << '\n';
    for (const NamedRun& named : runs) {
        writeRunRows(out, named, groups);
    }
}

void writeResults(std::ostream& out, const std::vector<NamedRun>& runs) {
    out << "run,name,seed,status,steps,peak,train_loss,val_loss,val_accuracy,seconds\n";
    for (const NamedRun& named : runs) {
        const RunRecord& record = named.run->record();
        const Plan& plan = *named.run->plan();
        const event::Validation* last = record.finalValidation();
        out << cat(leadOf(named),
                   record.status ? statusName(*record.status) : (named.run->done() ? "failed" : "running"),
                   ",", record.steps(), ",", plan.peakRate(fastestGroup(plan)), ",",
                   cellText(lateTrainingLoss(*named.run)), ",", last ? exact(last->loss) : "", ",",
                   last ? cellText(last->accuracy) : "", ",", record.clock.seconds(), "\n");
    }
}

} // namespace lrlab
