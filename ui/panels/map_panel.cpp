#include "ui/panels/map_panel.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/project/differences.h"
#include "core/project/run_cost.h"
#include "core/store/result_tables.h"
#include "ui/panels/axis_form.h"
#include "ui/panels/variable_choices.h"
#include "ui/plots/map_plot.h"

namespace lrlab::ui {
namespace {

Strings driftOf(const GridSweep& map, const Plan& design) {
    Strings settings;
    try {
        const std::size_t cell = map.best().value_or(map.cells().size() / 2);
        const PlanPtr then = makePlan(map.withCell(*map.design(), cell));
        const PlanPtr now = makePlan(map.withCell(design, cell));
        for (const Difference& difference : differencesOf({then.get(), now.get()})) {
            // Scaling a curve there and back leaves a difference in the last digit.
            if (difference.values[0] != difference.values[1]) {
                settings.push_back(difference.setting);
            }
        }
    } catch (const InputError&) {
        if (design.project != map.design()->project) {
            settings.emplace_back("what it varies");
        }
    }
    return settings;
}

/// The label of an axis whose cells have a constant where the design has a curve, if there is one.
std::optional<QString> flattenedAxis(const GridSweep& map, const Plan& design) {
    for (const GridAxis& axis : map.axes()) {
        const std::optional<Channel> channel = axis.variable.channel;
        if (channel && !axis.variable.byRatio && design.project.curves[*channel] &&
            !isConstant(design.project.curves[*channel].value())) {
            return qt(axis.variable.label).toLower();
        }
    }
    return std::nullopt;
}

bool liesAtEdge(const GridSweep& map, std::size_t cell) {
    for (std::size_t axis = 0; const std::size_t place : map.placesOf(cell)) {
        const GridAxis& along = map.axes()[axis++];
        if ((place == 0 && along.values.front() > along.variable.bounds.low) ||
            place + 1 == along.values.size()) {
            return true;
        }
    }
    return false;
}

} // namespace

MapPanel::MapPanel(Document& document, Lab& lab, QWidget* parent)
    : QWidget(parent), document_(document), lab_(lab),
      axes_{new AxisForm(document, "map.across", tr("Across"), {"lr", "seed"}),
            new AxisForm(document, "map.up", tr("Up"), {"momentum", "weight_decay", "batch_size", "seed"})},
      plot_(new MapPlot(lab)),
      run_(makeButton(
          "runMap", "primary", {},
          tr("Trains the design once for each cell, a coarse grid first. A stopped map can be continued"))),
      back_(makeButton("leaveMap", "link", tr("‹ Back"), tr("Returns to the map that this one refines"))),
      save_(makeButton("saveMap", "link", tr("Save CSV…"),
                       tr("A row for each cell that has run. The map itself is not saved with the project"))),
      use_(makeButton("useBestCell", "", tr("Use the best"),
                      tr("Puts the values of the cell with the star in the design"))),
      metric_(new ChoiceBox), verdict_(makeVerdict("mapVerdict")) {
    metric_->setObjectName("mapMetric");
    metric_->setAccessibleName(tr("What the colours show"));
    metric_->setToolTip(metric_->accessibleName());
    metric_->addItems({tr("final validation loss"), tr("final accuracy")});
    run_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Stop map")) + 46);
    QBoxLayout* top = makeBox(QBoxLayout::TopToBottom, {14, 10, 14, 0}, 5);
    QBoxLayout* tools = makeBox(QBoxLayout::LeftToRight, {}, 8);
    for (AxisForm* axis : axes_) {
        top->addWidget(axis);
        connect(axis, &AxisForm::edited, this, &MapPanel::refresh);
    }
    top->addLayout(tools);
    tools->addWidget(run_);
    tools->addWidget(back_);
    tools->addStretch(1);
    tools->addWidget(save_);
    tools->addWidget(metric_);
    QBoxLayout* answer = makeBox(QBoxLayout::LeftToRight, {14, 0, 14, 8}, 12);
    answer->addWidget(verdict_, 1);
    answer->addWidget(use_);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {}, 2, this);
    column->addLayout(top);
    column->addWidget(plot_, 1);
    column->addLayout(answer);
    setFocusProxy(plot_);

    connect(run_, &QPushButton::clicked, this, &MapPanel::runOrStop);
    connect(back_, &QPushButton::clicked, this, [this] {
        lab_.leaveMap();
        showAxes();
    });
    connect(save_, &QPushButton::clicked, this, [this] {
        plot_->saveTable("map.csv", [this](std::ostream& out) { writeGrid(out, *lab_.map()); });
    });
    connect(use_, &QPushButton::clicked, this, [this] { adopt(lab_.map()->best(byAccuracy()).value_or(0)); });
    connect(metric_, &QComboBox::currentIndexChanged, this, &MapPanel::refresh);
    connect(plot_, &MapPlot::picked, this, &MapPanel::adopt);
    connect(plot_, &MapPlot::boxed, this, &MapPanel::refine);
    connect(&document, &Document::changed, this, &MapPanel::followDesign);
    connect(&lab, &Lab::updated, this, &MapPanel::refresh);
}

void MapPanel::showEvent(QShowEvent*) { followDesign(); }

std::vector<GridAxis> MapPanel::wantedAxes() const {
    std::vector<GridAxis> axes;
    for (const AxisForm* form : axes_) {
        const std::optional<GridAxis> axis = form->axis();
        if (!axis || axis->values.size() < 2) {
            throw InputError("", "each axis needs two different values or more");
        }
        axes.push_back(*axis);
    }
    return axes;
}

bool MapPanel::isUpToDate() const {
    return lab_.map() && drift_.empty() &&
           std::ranges::equal(axes_, lab_.map()->axes(), [](const AxisForm* form, const GridAxis& shown) {
               const std::optional<GridAxis> wanted = form->axis();
               return wanted && wanted->variable.name == shown.variable.name &&
                      wanted->values == shown.values;
           });
}

void MapPanel::runOrStop() {
    // The button is disabled when the map is complete, and would pass the focus on.
    plot_->setFocus();
    if (lab_.map() && !lab_.map()->done()) {
        lab_.stopMap();
        return;
    }
    if (!document_.plan().task) {
        emit plot_->problem(tr("A map is made by training, so choose a Model on the left first."));
        return;
    }
    if (isUpToDate()) {
        plot_->attempt([this] { lab_.continueMap(); });
        return;
    }
    try {
        lab_.startMap(document_.sharedPlan(), wantedAxes(), false);
        showAxes();
    } catch (const InputError& error) {
        emit plot_->problem(tr("Could not run the map: %1").arg(qt(error.what())));
    }
}

void MapPanel::run(std::vector<GridAxis> axes) {
    plot_->attempt([&] {
        lab_.startMap(document_.sharedPlan(), std::move(axes), false);
        showAxes();
    });
}

void MapPanel::refine(std::size_t first, std::size_t second) {
    const GridSweep& map = *lab_.map();
    std::vector<GridAxis> axes = map.axes();
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const Numbers& values = map.axes()[i].values;
        auto [low, high] = std::minmax({map.placesOf(first)[i], map.placesOf(second)[i]});
        // A box of one row or column reaches to its neighbours.
        if (low == high) {
            low -= low > 0 ? 1 : 0;
            high = std::min(high + 1, values.size() - 1);
        }
        axes[i].values =
            valuesToTry(axes[i].variable, axes[i].spacing, values[low], values[high], std::ssize(values));
        axes[i].tidy();
    }
    lab_.startMap(map.design(), std::move(axes), true);
    showAxes();
}

void MapPanel::showAxes() {
    for (std::size_t i = 0; i < axes_.size(); ++i) {
        axes_.at(i)->setAxis(lab_.map()->axes()[i]);
    }
    followDesign();
}

void MapPanel::adopt(std::size_t cell) {
    plot_->attempt([&] {
        document_.edit(tr("Adopt Cell"), lab_.map()->withCell(document_.plan(), cell));
        emit plot_->done(tr("The design now has %1").arg(cellValuesText(*lab_.map(), cell)));
    });
}

void MapPanel::followDesign() {
    if (isVisible()) {
        std::ranges::for_each(axes_, &AxisForm::refresh);
        drift_ = lab_.map() ? driftOf(*lab_.map(), document_.plan()) : Strings();
        refresh();
    }
}

void MapPanel::refresh() {
    if (!isVisible()) {
        return;
    }
    const GridSweep* map = lab_.map();
    const bool complete = map && map->allSettled();
    const QString idle = isUpToDate() && !complete ? tr("Continue") : tr("Run map");
    run_->setText(map && !map->done() ? tr("Stop map") : idle);
    run_->setEnabled(!complete || !isUpToDate());
    back_->setVisible(lab_.mapIsRefined());
    save_->setEnabled(map && map->settledCount() > 0);
    const DataInfo& data = (map ? *map->design() : document_.plan()).taskInfo.data;
    metric_->setEnabled(data.validationRows > 0 && data.targets != Targets::Numbers);
    metric_->setItemText(0, data.validationRows > 0 ? tr("final validation loss") : tr("final loss"));
    use_->setVisible(map && map->best(byAccuracy()));
    verdict_->setText(verdict());
    Numbers own;
    for (const GridAxis& axis : map ? map->axes() : std::vector<GridAxis>()) {
        if (const auto variable = variableNamed(document_.plan(), axis.variable.name);
            variable && spacingBounds(axis.spacing).holds(variable->value)) {
            own.push_back(variable->value);
        }
    }
    plot_->refresh(byAccuracy(), own);
}

QString MapPanel::verdict() const {
    const GridSweep* map = lab_.map();
    if (const std::optional<double> seconds = expectedSeconds(document_.plan());
        seconds && (!map || (map->done() && !isUpToDate()))) {
        std::int64_t cells = 1;
        for (const AxisForm* form : axes_) {
            cells *= form->axis() ? std::ssize(form->axis()->values) : 1;
        }
        return tr("This map is %1 of about %2 each, so up to %3 on one engine. Fewer values or a shorter run "
                  "take less.")
            .arg(qt(counted(cells, "run")), qt(timeSpan(*seconds)),
                 qt(timeSpan(*seconds * static_cast<double>(cells))));
    }
    if (!map) {
        return {};
    }
    const bool complete = map->allSettled();
    const std::optional<std::size_t> best = map->best(byAccuracy());
    if (!best) {
        return complete ? tr("No cell ended with a finite loss. Point at one to see why.") : QString();
    }
    QString advice = tr("Click a cell to use it, or drag a box to look closer. The ring is your design.");
    if (!drift_.empty()) {
        advice = tr("The design has changed since, in %1.")
                     .arg(qt(join({drift_.begin(), drift_.begin() + std::min<Step>(3, std::ssize(drift_))},
                                  ", ")));
    } else if (complete && liesAtEdge(*map, *best) && !lab_.mapIsRefined()) {
        advice = tr("It lies at the edge, so a wider range may do better.");
    } else if (const auto flattened = flattenedAxis(*map, document_.plan())) {
        advice = tr("Click a cell to use it, with a constant %1 in place of your curve, or drag a box.")
                     .arg(*flattened);
    }
    return (complete ? tr("★ Best at %1: %2.\n%3") : tr("★ Best so far at %1: %2.\n%3"))
        .arg(cellValuesText(*map, *best), cellResultText(map->cells()[*best]), advice);
}

} // namespace lrlab::ui
