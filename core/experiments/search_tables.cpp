#include "core/experiments/search_tables.h"

#include "core/tables/csv.h"

#include <cmath>
#include <ostream>

namespace lrlab {

void writeSweeps(std::ostream& out, const RangeTest& test) {
    const SweepOptions& options = test.options;
    const bool overlaid = !options.overlayValues.empty();
    out << "seed," << (overlaid ? csvText(options.overlay) + "," : "")
        << (options.sweepsRate() ? "lr" : options.variable) << ",loss\n";
    const auto write = [&](const Sweep& sweep, std::int64_t seed, std::optional<double> overlay) {
        for (std::size_t i = 0; i < sweep.losses.size(); ++i) {
            out << cat(laterSeed(*test.design, seed), ",", overlaid ? csvNumber(overlay) + "," : "",
                       sweep.rates[i], ",", sweep.losses[i], "\n");
        }
    };
    for (std::int64_t seed = 0; const Sweep& sweep : test.sweeps) {
        write(sweep, seed++, {});
    }
    for (std::size_t i = 0; const Sweep& sweep : test.overlays) {
        write(sweep, 0, options.overlayValues[i++]);
    }
}

std::string mapHeader(const LossMap& grid) {
    std::string header;
    for (const MapAxis& axis : grid.axes()) {
        header += csvText(axis.variable.name) + ",";
    }
    return header + "status,steps,loss,val_loss,val_accuracy,seconds,problem" +
           (grid.hasEma() ? ",val_loss_ema" : "");
}

std::string mapRow(const LossMap& grid, const Numbers& values, const MapCell& cell) {
    std::string row;
    for (const double value : values) {
        row += exact(value) + ",";
    }
    const bool ran = cell.state != CellState::Invalid;
    return cat(row, cellStateNames.at(static_cast<std::size_t>(cell.state)), ",", cell.steps, ",",
               ran ? exact(cell.loss) : "", ",", csvNumber(cell.validationLoss), ",",
               csvNumber(cell.accuracy), ",", cell.seconds, ",", csvText(cell.problem),
               grid.hasEma() ? "," + csvNumber(cell.averagedLoss) : "");
}

void writeMap(std::ostream& out, const LossMap& grid) {
    out << mapHeader(grid) << '\n';
    for (std::size_t cell = 0; cell < grid.cells().size(); ++cell) {
        if (grid.cells()[cell].settled()) {
            out << mapRow(grid, grid.valuesOf(cell), grid.cells()[cell]) << '\n';
        }
    }
}

} // namespace lrlab
