#include "core/experiments/map_folder.h"

#include "core/base/files.h"
#include "core/base/input_error.h"
#include "core/base/text_decoder.h"
#include "core/experiments/search_tables.h"
#include "core/project/own_task.h"
#include "core/project/project_file.h"
#include "core/project/read_files.h"
#include "core/project/same_design.h"
#include "core/store/run_folder.h"
#include "core/store/runs_home.h"
#include "core/store/stored_json.h"
#include "core/tables/table.h"

#include <cmath>
#include <ostream>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

constexpr const char* rowsName = "sweep.csv";
constexpr const char* mapCardName = "map.json";

template <class Read> auto readMapCard(const fs::path& folder, const Read& read) {
    return readStoredJson(folder / mapCardName, "lrlab_map", read);
}

Json axesJson(const LossMap& map) {
    Json axes = Json::array();
    for (const MapAxis& axis : map.axes()) {
        axes.push_back({{"name", axis.variable.name},
                        {"spacing", spacingNames.at(static_cast<std::size_t>(axis.spacing))},
                        {"values", axis.values}});
    }
    return axes;
}

MapAxis axisIn(const Json& json, const Plan& design) {
    const auto* const spacing = std::ranges::find(spacingNames, json.at("spacing").get<std::string>());
    if (spacing == spacingNames.end()) {
        refuseJson("spacing", "linear, log or near-1", json.at("spacing"));
    }
    return {findVariable(design, json.at("name").get<std::string>()),
            static_cast<Spacing>(spacing - spacingNames.begin()), json.at("values").get<Numbers>()};
}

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
                 .averagedLoss = table.names().size() > first + 7 ? number(7) : std::nan(""),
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
    for (const char* name : {rowsName, mapCardName, projectFileName}) {
        requireUnread(folder_ / name, project, {});
        if (fs::exists(folder_ / name) && !fs::exists(folder_ / rowsName)) {
            throw InputError("", cat(folder_.string(), " is not a sweep's folder and its ", name,
                                     " would be lost; choose another"));
        }
    }
    if (!fs::exists(folder_ / rowsName)) {
        writeFile(folder_ / rowsName, mapHeader(grid) + '\n');
        writeStoredProject(project, folder_ / projectFileName);
        writeCard();
        return;
    }
    requireSameWork();
    concerning(folder_ / rowsName, [&] { readRows(grid); });
    readCurves(grid);
    saved_ = grid.settledCount();
}

void MapFolder::requireSameWork() const {
    const auto refuse = [&](const std::string& what) {
        throw InputError("", cat(folder_.string(), " holds a sweep ", what, "; choose another folder"));
    };
    const Project& project = grid_.design()->project;
    const fs::path file = folder_ / projectFileName;
    const Project old = concerning(file, [&] { return readProject(file).project; });
    if (!sameDesign(old, project)) {
        refuse("of another project or seed");
    }
    if (fileHasChanged(old, project)) {
        refuse(cat("from before ", fileNameOf(*subjectOf(project)), " changed"));
    }
    if (fs::exists(folder_ / mapCardName)) {
        const std::string start =
            readMapCard(folder_, [](const Json& json) { return json.value("start_edition", ""); });
        if (!start.empty() && !grid_.startEdition().empty() && start != grid_.startEdition()) {
            refuse("from before the weights that it starts from changed");
        }
    }
}

std::shared_ptr<LossMap> MapFolder::readMap(const fs::path& folder, const fs::path& home, SendRequest send) {
    const PlanPtr design = readStoredPlan(folder / projectFileName, home);
    return readMapCard(folder, [&](const Json& json) {
        std::vector<MapAxis> axes;
        for (const Json& axis : json.at("axes")) {
            axes.push_back(axisIn(axis, *design));
        }
        return std::make_shared<LossMap>(design, std::move(axes), std::move(send),
                                         json.value("start_edition", ""));
    });
}

void MapFolder::remove(const fs::path& folder) {
    removeOwnFiles(folder, {mapCardName, rowsName, projectFileName});
}

void MapFolder::readCurves(LossMap& grid) const {
    if (!fs::exists(folder_ / mapCardName)) {
        return;
    }
    readMapCard(folder_, [&](const Json& json) {
        const Json& curves = json.at("curves");
        for (std::size_t i = 0;
             json.at("axes") == axesJson(grid) && i < std::min(curves.size(), grid.cells().size()); ++i) {
            if (MapCell cell = grid.cells()[i]; cell.settled()) {
                cell.curve.values = wire::toNumbers(curves.at(i).at("losses"));
                for (const auto width = curves.at(i).at("steps_each").get<double>();
                     cell.curve.steps.size() < cell.curve.values.size();) {
                    cell.curve.steps.push_back(width * static_cast<double>(cell.curve.steps.size()));
                }
                grid.settle(i, std::move(cell));
            }
        }
    });
}

void MapFolder::writeCard() const {
    // A larger map is never drawn, and its curves would make each save slow.
    constexpr std::size_t mostCurves = 2000;
    Json curves = Json::array();
    for (const MapCell& cell :
         std::span(grid_.cells()).first(grid_.cells().size() > mostCurves ? 0 : grid_.cells().size())) {
        Numbers losses = cell.curve.values;
        std::ranges::transform(losses, losses.begin(), [](double loss) { return roundToDigits(loss, 5); });
        curves.push_back({{"steps_each", cell.curve.steps.size() > 1 ? cell.curve.steps[1] : 1},
                          {"losses", wire::fromNumbers(losses)}});
    }
    writeFile(folder_ / mapCardName, jsonLine({{"lrlab_map", 1},
                                               {"start_edition", grid_.startEdition()},
                                               {"axes", axesJson(grid_)},
                                               {"curves", curves}}) +
                                         '\n');
}

void MapFolder::readRows(LossMap& grid) {
    const std::string text = decodeText(readFile(folder_ / rowsName, limits::projectBytes));
    const std::string header = mapHeader(grid);
    if (trim(text).find('\n') == std::string_view::npos &&
        trim(text).ends_with(grid.hasEma() ? "val_loss_ema" : "problem")) {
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
            otherRows_.push_back(mapRow(grid, values, cell));
        }
    });
}

bool MapFolder::save() {
    if (!isBehind()) {
        return false;
    }
    writeFile(folder_ / rowsName, [&](std::ostream& out) {
        writeMap(out, grid_);
        for (const std::string& row : otherRows_) {
            out << row << '\n';
        }
    });
    writeCard();
    saved_ = grid_.settledCount();
    return true;
}

} // namespace lrlab
