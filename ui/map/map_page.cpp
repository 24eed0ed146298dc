#include "ui/map/map_page.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/experiments/search_tables.h"
#include "core/project/differences.h"
#include "core/project/run_cost.h"
#include "ui/map/axis_form.h"
#include "ui/map/map_plot.h"
#include "ui/widgets/history_box.h"
#include "ui/widgets/variable_choices.h"

namespace lrlab::ui {
namespace {

Strings driftOf(const LossMap& map, const Plan& design) {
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
        if (!sameDesign(design.project, map.design()->project)) {
            settings.emplace_back("what it varies");
        }
    }
    if (startHasChanged(design, map.startEdition()) && sameTask(design.project, map.design()->project)) {
        settings.emplace_back("the weights that it starts from");
    }
    return settings;
}

/// The label of an axis whose cells have a constant where the design has a curve, if there is one.
std::optional<QString> flattenedAxis(const LossMap& map, const Plan& design) {
    for (const MapAxis& axis : map.axes()) {
        const std::optional<Channel> channel = axis.variable.channel;
        if (channel && !axis.variable.byRatio && design.project.curves[*channel] &&
            !isConstant(design.project.curves[*channel].value())) {
            return qt(axis.variable.label).toLower();
        }
    }
    return std::nullopt;
}

Numbers valuesOnAxes(const LossMap& map, const Plan& design) {
    Numbers own;
    for (const MapAxis& axis : map.axes()) {
        if (const auto variable = variableNamed(design, axis.variable.name);
            variable && spacingBounds(axis.spacing).holds(variable->value)) {
            own.push_back(variable->value);
        }
    }
    return own;
}

HistoryBox::Items titlesOf(const Searches::Maps& maps) {
    HistoryBox::Items items;
    for (const auto& [number, map] : maps) {
        Strings axes;
        for (const MapAxis& axis : map->axes()) {
            axes.push_back(
                cat(axis.variable.name, " ", brief(axis.values.front()), " to ", brief(axis.values.back())));
        }
        if (!map->allSettled() && map->done()) {
            axes.emplace_back("unfinished");
        }
        items.emplace_back(number, qt(join(axes, ", ")));
    }
    return items;
}

bool liesAtEdge(const LossMap& map, std::size_t cell) {
    for (std::size_t axis = 0; const std::size_t place : map.placesOf(cell)) {
        const MapAxis& along = map.axes()[axis++];
        if ((place == 0 && along.values.front() > along.variable.bounds.low) ||
            place + 1 == along.values.size()) {
            return true;
        }
    }
    return false;
}

} // namespace

MapPage::MapPage(const PageContext& context)
    : document_(context.document), lab_(context.lab),
      axes_{new AxisForm(document_, lab_.searches(), "map.across", tr("Across"), {"lr", "seed"}, false),
            new AxisForm(document_, lab_.searches(), "map.up", tr("Up"),
                         {"momentum", "weight_decay", "batch_size", "seed"}, true)},
      plot_(new MapPlot(lab_)),
      run_(makeButton(
          "runMap", "primary", {},
          tr("Trains the design once for each cell, a coarse grid first. A stopped map can be continued"))),
      back_(makeButton("leaveMap", "link", tr("‹ Back"), tr("Returns to the map that this one refines"))),
      finish_(makeButton("finishMap", "link", tr("Finish this one"),
                         tr("Trains its remaining cells under the design that it began with"))),
      save_(makeButton("saveMap", "link", tr("Save CSV…"), tr("A row for each cell that has run"))),
      use_(makeButton("useBestCell", "", tr("Use the best"),
                      tr("Puts the values of the cell with the star in the design"))),
      history_(new HistoryBox("maps", tr("map"))), metric_(new ChoiceBox),
      verdict_(makeVerdict("mapVerdict")) {
    metric_->setObjectName("mapMetric");
    metric_->setAccessibleName(tr("What the colours show"));
    metric_->setToolTip(metric_->accessibleName());
    metric_->addItems({tr("final validation loss"), tr("final accuracy")});
    run_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Stop map")) + 46);
    QBoxLayout* top = makeBox(QBoxLayout::TopToBottom, {14, 10, 14, 0}, 5);
    QBoxLayout* tools = makeBox(QBoxLayout::LeftToRight, {}, 8);
    for (AxisForm* axis : axes_) {
        top->addWidget(axis);
        connect(axis, &AxisForm::edited, this, &MapPage::refresh);
    }
    top->addLayout(tools);
    tools->addWidget(run_);
    tools->addWidget(back_);
    tools->addWidget(history_);
    tools->addWidget(finish_);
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
    relay(*plot_);

    connect(run_, &QPushButton::clicked, this, &MapPage::runOrStop);
    connect(back_, &QPushButton::clicked, this, [this] {
        lab_.searches().leaveMap();
        showAxes();
    });
    connect(history_, &HistoryBox::chosen, this, [this](int number) {
        lab_.searches().showMap(number);
        showAxes();
    });
    connect(history_, &HistoryBox::removalWanted, this, [this] {
        lab_.searches().removeShownMap();
        showAxes();
    });
    connect(finish_, &QPushButton::clicked, this,
            [this] { plot_->attempt([this] { lab_.searches().continueMap(); }); });
    connect(save_, &QPushButton::clicked, this, [this] {
        plot_->saveTable("map.csv", [this](std::ostream& out) { writeMap(out, *lab_.searches().map()); });
    });
    connect(use_, &QPushButton::clicked, this,
            [this] { adopt(lab_.searches().map()->best(byAccuracy()).value_or(0)); });
    connect(metric_, &QComboBox::currentIndexChanged, this, &MapPage::refresh);
    connect(plot_, &MapPlot::picked, this, &MapPage::adopt);
    connect(plot_, &MapPlot::boxed, this, &MapPage::refine);
    connect(&document_, &Document::changed, this, &MapPage::followDesign);
    connect(&lab_, &Lab::findingChanged, this, &MapPage::followDesign);
    connect(&lab_, &Lab::updated, this, &MapPage::refresh);
}

Plot& MapPage::plot() const { return *plot_; }

void MapPage::showEvent(QShowEvent*) { followDesign(); }

std::span<AxisForm* const> MapPage::formsInUse() const {
    return std::span(axes_).first(axes_.back()->isOff() ? 1 : 2);
}

std::vector<MapAxis> MapPage::wantedAxes() const {
    std::vector<MapAxis> axes;
    for (const AxisForm* form : formsInUse()) {
        const std::optional<MapAxis> axis = form->axis();
        if (!axis || axis->values.size() < 2) {
            throw InputError("", "each axis needs two different values or more");
        }
        axes.push_back(*axis);
    }
    return axes;
}

bool MapPage::isUpToDate() const {
    return lab_.searches().map() && drift_.empty() &&
           std::ranges::equal(formsInUse(), lab_.searches().map()->axes(),
                              [](const AxisForm* form, const MapAxis& shown) {
                                  const std::optional<MapAxis> wanted = form->axis();
                                  return wanted && wanted->variable.name == shown.variable.name &&
                                         wanted->values == shown.values;
                              });
}

void MapPage::runOrStop() {
    // The button is disabled when the map is complete, and would pass the focus on.
    plot_->setFocus();
    if (lab_.searches().map() && !lab_.searches().map()->done()) {
        lab_.searches().stopMap();
        return;
    }
    if (!document_.plan().task) {
        emit plot_->problem(tr("A map is made by training, so choose a Model on the left first."));
        return;
    }
    if (isUpToDate()) {
        plot_->attempt([this] { lab_.searches().continueMap(); });
        return;
    }
    start([this] { return wantedAxes(); });
}

void MapPage::start(const std::function<std::vector<MapAxis>()>& axes) {
    try {
        lab_.searches().startMap(document_.sharedPlan(), axes(), false);
        showAxes();
    } catch (const InputError& error) {
        emit problem(tr("Could not run the map: %1").arg(qt(error.what())));
    }
}

void MapPage::refine(std::size_t first, std::size_t second) {
    const LossMap& map = *lab_.searches().map();
    std::vector<MapAxis> axes = map.axes();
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
    lab_.searches().startMap(map.design(), std::move(axes), true);
    showAxes();
}

void MapPage::showAxes() {
    for (std::size_t i = 0; lab_.searches().map() && i < axes_.size(); ++i) {
        const std::vector<MapAxis>& shown = lab_.searches().map()->axes();
        i < shown.size() ? axes_.at(i)->setAxis(shown[i]) : axes_.at(i)->switchOff();
    }
    followDesign();
}

void MapPage::adopt(std::size_t cell) {
    plot_->attempt([&] {
        document_.edit(tr("Adopt Cell"), lab_.searches().map()->withCell(document_.plan(), cell));
        emit plot_->done(tr("The design now has %1").arg(cellValuesText(*lab_.searches().map(), cell)));
    });
}

void MapPage::followDesign() {
    if (isVisible()) {
        std::ranges::for_each(axes_, &AxisForm::refresh);
        drift_ = lab_.searches().map() ? driftOf(*lab_.searches().map(), document_.plan()) : Strings();
        ownValues_ =
            lab_.searches().map() ? valuesOnAxes(*lab_.searches().map(), document_.plan()) : Numbers();
        refresh();
    }
}

void MapPage::refresh() {
    if (!isVisible()) {
        return;
    }
    const LossMap* map = lab_.searches().map();
    const bool complete = map && map->allSettled();
    const QString idle = isUpToDate() && !complete ? tr("Continue") : tr("Run map");
    run_->setText(map && !map->done() ? tr("Stop map") : idle);
    run_->setEnabled(!complete || !isUpToDate());
    finish_->setVisible(map && map->done() && !complete && !isUpToDate());
    back_->setVisible(lab_.searches().mapIsRefined());
    history_->setItems(titlesOf(lab_.searches().maps()), lab_.searches().shownMap());
    save_->setEnabled(map && map->settledCount() > 0);
    const DataInfo& data = (map ? *map->design() : document_.plan()).taskInfo.data;
    metric_->setEnabled(data.validationRows > 0 && data.targets != Targets::Numbers);
    metric_->setItemText(0, data.validationRows > 0 ? tr("final validation loss") : tr("final loss"));
    use_->setVisible(map && map->best(byAccuracy()));
    verdict_->setText(verdict());
    plot_->refresh(byAccuracy(), ownValues_);
}

QString MapPage::verdict() const {
    const LossMap* map = lab_.searches().map();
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
    } else if (complete && liesAtEdge(*map, *best) && !lab_.searches().mapIsRefined()) {
        advice = tr("It lies at the edge, so a wider range may do better.");
    } else if (const auto flattened = flattenedAxis(*map, document_.plan())) {
        advice = tr("Click a cell to use it, with a constant %1 in place of your curve, or drag a box.")
                     .arg(*flattened);
    }
    return (complete ? tr("★ Best at %1: %2.\n%3") : tr("★ Best so far at %1: %2.\n%3"))
        .arg(cellValuesText(*map, *best), cellResultText(map->cells()[*best]), advice);
}

} // namespace lrlab::ui
