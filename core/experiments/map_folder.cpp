#include "core/experiments/map_folder.h"

#include "core/base/files.h"
#include "core/base/input_error.h"
#include "core/base/text_decoder.h"
#include "core/experiments/search_tables.h"
#include "core/project/project_file.h"
#include "core/store/run_folder.h"
#include "core/tables/table.h"

#include <cmath>
#include <ostream>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

constexpr const char* rowsName = "sweep.csv";

/// From the columns after the axes.
MapCell cellOf(const Table& table, const CsvRow& row, std::size_t first) {
    const std::string_view word = trim(row.cells[first]);
    const auto* const named = std::ranges::find(cellStateNames, word);
    const auto number = [&](std::size_t column) {
        return table.number(row, first + column).value_or(std::nan(""));
    };
    MapCell cell{.state = static_cast<CellState>(named - cellStateNames.begin()),
                 .loss = number(2),
                 .validationLoss = number(3),
                 .accuracy = number(4),
                 .seconds = number(5),
                 .problem = std::string(unguardedText(table.text(row, first + 6)))};
    const double steps = table.count(row, first + 1).value_or(-1);
    if (named == cellStateNames.end() || !cell.settled() ||
        !Bounds::between(0, limits::runSteps).holds(steps) || std::isnan(cell.seconds)) {
        throw InputError(cat("line ", row.line),
                         "expected a run's status, steps and seconds, got " + quote(join(row.cells, ",")));
    }
    cell.steps = static_cast<Step>(steps);
    return cell;
}

} // namespace

MapFolder::MapFolder(fs::path folder, LossMap& grid) : folder_(std::move(folder)), grid_(grid) {
    std::error_code error;
    if (fs::create_directories(folder_, error); error) {
        throw InputError("", cat("cannot make the folder ", folder_.string(), ": ", error.message()));
    }
    const Project& project = grid.design()->project;
    if (!fs::exists(folder_ / rowsName)) {
        if (fs::exists(folder_ / projectFileName)) {
            throw InputError("", cat(folder_.string(), " is not a sweep's folder and its ", projectFileName,
                                     " would be lost; choose another"));
        }
        writeFile(folder_ / rowsName, mapHeader(grid) + '\n');
        writeProject(project, folder_ / projectFileName);
        return;
    }
    const fs::path old = folder_ / projectFileName;
    const auto textOf = [&](const Project& one) {
        return projectText(relocated(one, fs::absolute(folder_)));
    };
    if (concerning(old, [&] { return textOf(readProject(old).project); }) != textOf(project)) {
        throw InputError(
            "", cat(folder_.string(), " holds a sweep of another project or seed; choose another folder"));
    }
    concerning(folder_ / rowsName, [&] { readRows(grid); });
    saved_ = grid.settledCount();
}

void MapFolder::readRows(LossMap& grid) {
    const std::string text = decodeText(readFile(folder_ / rowsName, limits::projectBytes));
    const std::string header = mapHeader(grid);
    if (trim(text).find('\n') == std::string_view::npos && trim(text).ends_with("problem")) {
        return;
    }
    const Table table(text);
    Strings names;
    std::ranges::transform(table.names(), std::back_inserter(names), csvText);
    if (join(names, ",") != header) {
        throw InputError("", cat("expected the columns ", header, ", got ", join(names, ","),
                                 "; vary the same settings or choose another folder"));
    }
    std::map<Numbers, std::size_t> cells;
    for (std::size_t cell = 0; cell < grid.cells().size(); ++cell) {
        cells[grid.valuesOf(cell)] = cell;
    }
    table.forEachRow([&](const CsvRow& row) {
        Numbers values;
        while (values.size() < grid.axes().size()) {
            const std::optional<double> value = table.number(row, values.size());
            if (!value) {
                throw InputError(cat("line ", row.line),
                                 "expected a number for " + quote(table.label(values.size())));
            }
            values.push_back(*value);
        }
        MapCell cell = cellOf(table, row, values.size());
        if (const auto known = cells.find(values); known != cells.end()) {
            grid.settle(known->second, std::move(cell));
        } else {
            otherRows_.push_back(mapRow(values, cell));
        }
    });
}

bool MapFolder::save() {
    if (saved_ == grid_.settledCount()) {
        return false;
    }
    writeFile(folder_ / rowsName, [&](std::ostream& out) {
        writeMap(out, grid_);
        for (const std::string& row : otherRows_) {
            out << row << '\n';
        }
    });
    saved_ = grid_.settledCount();
    return true;
}

} // namespace lrlab
