#include "ui/groups/group_panel.h"

#include "core/base/input_error.h"
#include "core/project/group_edits.h"
#include "core/project/grouping.h"
#include "core/project/plan_changes.h"
#include "core/project/regrouping.h"
#include "core/project/splits.h"
#include "ui/base/qt_text.h"
#include "ui/groups/fixed_list.h"
#include "ui/groups/ladder_plot.h"
#include "ui/groups/layer_drag.h"
#include "ui/groups/spread_dialog.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

#include <QHeaderView>
#include <QMenu>
#include <QScrollBar>

#include <numeric>

namespace lrlab::ui {
namespace {

constexpr int mostRowsInView = 7;

QString groupsSummary(const Plan& plan) {
    const std::optional<double> decay = layerDecayOf(plan.project);
    const auto frozen = std::ranges::count_if(plan.groups, &GroupPlan::thawsAt);
    return qt(cat(counted(std::ssize(plan.groups), "group"), frozen > 0 ? cat(", ", frozen, " frozen") : "",
                  decay ? ", layer decay " + brief(*decay) : ""));
}

} // namespace

GroupPanel::GroupPanel(Document& document, QWidget* parent)
    : QFrame(parent), document_(document), view_(new GroupView(document)), ladder_(new LadderPlot(document)),
      fixed_(new FixedList(document)), body_(new QWidget) {
    setProperty("role", "card");
    QBoxLayout* views = makeBox(QBoxLayout::TopToBottom, {}, 2, body_);
    views->addWidget(view_, 1);
    views->addWidget(ladder_, 1);
    views->addWidget(fixed_);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {4, 2, 4, 1}, 2, this);
    column->addWidget(body_, 1);
    column->addLayout(makeButtons());
    connect(fixed_, &FixedList::heightChanged, this, &GroupPanel::sizeHintChanged, Qt::QueuedConnection);
    connect(ladder_, &Plot::problem, this, &GroupPanel::problem);
    view_->setMinimumHeight(view_->header()->sizeHint().height() + view_->sizeHintForRow(0));
    view_->setContextMenuPolicy(Qt::CustomContextMenu);
    view_->addAction({}, QKeySequence::Delete, this, &GroupPanel::deleteAtCursor)
        ->setShortcutContext(Qt::WidgetShortcut);

    connect(view_, &QWidget::customContextMenuRequested, this, &GroupPanel::showMenu);
    connect(view_, &GroupView::rowsShownChanged, this, &GroupPanel::sizeHintChanged, Qt::QueuedConnection);
    connect(&view_->groups(), &GroupModel::refused, this, &GroupPanel::problem);
    connect(new LayerDrag(*view_), &LayerDrag::dropped, this, &GroupPanel::moveLayers);
    connect(&document, &Document::changed, this, &GroupPanel::arrange);
    followTypeScale(this, [this] { arrange(); });
}

void GroupPanel::setPageUsesGroups(bool uses) {
    pageUsesGroups_ = uses;
    arrange();
}

std::pair<bool, bool> GroupPanel::situation() const {
    return {pageUsesGroups_, document_.plan().groups.size() > 1};
}

bool GroupPanel::isOpen() const {
    const auto chosen = opened_.find(situation());
    return chosen == opened_.end() ? situation() == std::pair(true, true) : chosen->second;
}

void GroupPanel::arrange() {
    const bool open = isOpen();
    const bool several = situation().second;
    const bool showsLadder = wantsLadder_ && several;
    const bool changes = body_->isHidden() == open || ladder_->isHidden() == showsLadder;
    body_->setVisible(open);
    view_->setVisible(!showsLadder);
    ladder_->setVisible(showsLadder);
    fold_->setText(open ? "▾" : "▸ " + groupsSummary(document_.plan()));
    otherView_->setText(showsLadder && open ? tr("Table") : tr("Ladder"));
    otherView_->setVisible(several);
    for (QPushButton* button : ofTable_) {
        button->setVisible(open);
    }
    setSizePolicy(QSizePolicy::Preferred, open ? QSizePolicy::Preferred : QSizePolicy::Fixed);
    if (changes) {
        updateGeometry();
        QMetaObject::invokeMethod(this, &GroupPanel::sizeHintChanged, Qt::QueuedConnection);
    }
}

QBoxLayout* GroupPanel::makeButtons() {
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {0, 0, 0, 1}, 0);
    const auto addButton = [&](const char* name, const QString& text, const QString& toolTip,
                               const auto& act) {
        QPushButton* button = makeButton(name, "link", text, toolTip);
        connect(button, &QPushButton::clicked, this, act);
        row->addWidget(button);
        return button;
    };
    fold_ = addButton("foldGroups", {}, tr("Opens or folds the table of layer groups"), [this] {
        opened_[situation()] = !isOpen();
        arrange();
    });
    fold_->setAccessibleName(tr("Layer groups"));
    otherView_ =
        addButton("showLadder", {}, tr("Each group's rate as a dot to drag, or the table again"), [this] {
            wantsLadder_ = !wantsLadder_ || !isOpen();
            opened_[situation()] = true;
            arrange();
        });
    QPushButton* adding = addButton(
        "addGroup", tr("+ Add"), tr("Makes a group of the selected layers, or of the selected group's first"),
        &GroupPanel::add);
    QPushButton* merging =
        addButton("mergeGroups", tr("Merge"),
                  tr("Makes one of the selected groups, trained as the first is. Ctrl+click selects several"),
                  &GroupPanel::merge);
    QPushButton* removing =
        addButton("removeGroup", tr("Delete"), tr("Hands the selected groups' layers to a neighbour"),
                  &GroupPanel::remove);
    ofTable_ = {adding, merging, removing};
    addButton("spreadRates", tr("Spread…"),
              tr("Gives each group a rate of its own, from low for the first layers to high for the last"),
              &GroupPanel::spread);
    row->addStretch(1);
    QLabel* splitting = makeLabel("muted");
    row->addWidget(splitting);
    QList<QPushButton*> splits;
    const auto addSplit = [&](const char* name, const QString& text, const QString& toolTip,
                              Project (*split)(const Plan&)) {
        splits << addButton(name, text, toolTip, [this, split] { edit(tr("Split Groups"), split); });
    };
    addSplit("splitByBlock", tr("by block"),
             tr("Makes a group of the embeddings, of each repeated block and of the head, for layer decay"),
             splitByBlock);
    addSplit("splitByLayer", tr("by layer"), tr("Makes a group of each layer"), splitByLayer);
    addSplit("splitBodyAndHead", tr("body and head"), tr("Makes the head one group and the rest another"),
             splitBodyAndHead);
    addSplit("splitOffMatrices", tr("matrices"), tr("Parts the matrices from the rest, as Muon needs"),
             [](const Plan& plan) { return splitOffMatrices(plan); });
    QPushButton* sparing =
        addButton("spareNorms", tr("no decay"),
                  tr("Spares biases and norms the weight decay, in every group"), &GroupPanel::spareNorms);
    splits << sparing;

    const auto enable = [this, merging, removing, splitting, splits, sparing] {
        sparing->setText(std::ranges::all_of(document_.plan().groups, &GroupPlan::sparesNorms)
                             ? tr("✓ no decay")
                             : tr("no decay"));
        const bool hasModel = document_.plan().task.has_value();
        splitting->setText(hasModel ? tr("Split ") : tr("Splitting needs a model "));
        for (QPushButton* split : splits) {
            split->setVisible(hasModel);
            split->setEnabled(!document_.plan().taskInfo.model.parameters.empty());
        }
        merging->setEnabled(document_.selectedGroups().size() > 1);
        removing->setEnabled(document_.selectedGroups().size() < document_.plan().groups.size());
    };
    connect(&document_, &Document::changed, this, enable);
    enable();
    return row;
}

void GroupPanel::edit(const QString& label, const Edit& change) {
    try {
        const PlanPtr before = document_.sharedPlan();
        document_.edit(label, change(*before));
        if (const std::string changed = retrainingText(*before, document_.plan()); !changed.empty()) {
            emit retrained(tr("That also changed %1.").arg(qt(changed)));
        }
    } catch (const InputError& error) {
        emit problem(sentence(qt(error.field() == "model" ? error.what() : error.problem())));
    }
}

void GroupPanel::spareNorms() {
    const bool spares = !std::ranges::all_of(document_.plan().groups, &GroupPlan::sparesNorms);
    edit(tr("Spare Norms"), [spares](const Plan& plan) {
        GroupIndices all(plan.groups.size());
        std::iota(all.begin(), all.end(), 0);
        return withSparedNorms(plan, all, spares);
    });
    emit retrained(spares ? tr("Biases and norms now get no weight decay.")
                          : tr("Biases and norms are decayed again."));
}

void GroupPanel::moveLayers(const Strings& parameters, std::optional<std::size_t> group) {
    const PlanPtr before = document_.sharedPlan();
    edit(group ? tr("Move Layers") : tr("Add Group"), [&](const Plan& plan) {
        return group ? moveParameters(plan, parameters, *group) : moveToNewGroup(plan, parameters);
    });
    if (const auto now = groupOf(parameters.front(), document_.project().groups);
        now && before != document_.sharedPlan()) {
        document_.selectGroup(*now);
    }
}

void GroupPanel::add() {
    if (view_->selectsLayers()) {
        moveLayers(view_->selectedParameters(), {});
        return;
    }
    const std::size_t group = document_.selectedGroup();
    edit(tr("Add Group"), [group](const Plan& plan) { return addGroup(plan, group); });
    document_.selectGroup(group);
}

void GroupPanel::merge() {
    edit(tr("Merge Groups"),
         [this](const Plan& plan) { return mergeGroups(plan, document_.selectedGroups()); });
}

void GroupPanel::remove() {
    edit(tr("Delete Groups"),
         [this](const Plan& plan) { return removeGroups(plan, document_.selectedGroups()); });
}

void GroupPanel::spread() {
    try {
        auto* dialog = new SpreadDialog(document_, this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->open();
    } catch (const InputError& error) {
        emit problem(sentence(qt(error.what())));
    }
}

void GroupPanel::deleteAtCursor() {
    const QModelIndex cell = view_->currentIndex();
    if (!isSetting(cell)) {
        if (!view_->selectsLayers()) {
            remove();
        }
    } else if (columnOf(cell) != GroupColumn::Peak) {
        view_->groups().setData(cell, QString(), Qt::EditRole);
    }
}

void GroupPanel::showMenu(QPoint position) {
    const QPersistentModelIndex cell = view_->currentIndex();
    if (!cell.isValid()) {
        return;
    }
    auto* menu = new QMenu(this);
    menu->setObjectName("groupMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const auto editColumn = [this, cell](GroupColumn column) {
        return [this, cell, column] {
            view_->setCurrentIndex(cell.sibling(cell.row(), static_cast<int>(column)));
            view_->edit(view_->currentIndex());
        };
    };
    if (!cell.parent().isValid()) {
        if (cell.data(GroupModel::OverridesRole).toBool()) {
            menu->addAction(tr("&Inherit"), this, &GroupPanel::deleteAtCursor);
        }
        menu->addAction(tr("&Rename"), this, editColumn(GroupColumn::Name));
        menu->addAction(tr("&Freeze Until…"), this, editColumn(GroupColumn::Frozen));
        menu->addAction(tr("Mer&ge"), this, &GroupPanel::merge)
            ->setEnabled(document_.selectedGroups().size() > 1);
        menu->addAction(tr("&Delete"), this, &GroupPanel::remove);
    }
    if (const Strings parameters = view_->selectedParameters(); !parameters.empty()) {
        QMenu* targets = menu->addMenu(tr("&Move To"));
        targets->addAction(tr("&New Group"), this, [this, parameters] { moveLayers(parameters, {}); });
        for (std::size_t i = 0; i < document_.plan().groups.size(); ++i) {
            targets
                ->addAction(qt(document_.plan().groups[i].name).replace('&', "&&"), this,
                            [this, parameters, i] { moveLayers(parameters, i); })
                ->setEnabled(document_.selectedGroups() != GroupIndices{i});
        }
    }
    menu->popup(view_->viewport()->mapToGlobal(position));
}

QSize GroupPanel::sizeHint() const {
    const int most = window()->height() < 800 ? mostRowsInView - 3 : mostRowsInView;
    const int rows = ladder_->isHidden() ? std::min(view_->rowsShown(), most) : most;
    const int bar =
        view_->horizontalScrollBar()->maximum() > 0 ? view_->horizontalScrollBar()->sizeHint().height() : 0;
    const int body = view_->header()->sizeHint().height() + rows * view_->sizeHintForRow(0) + bar + 7 +
                     (fixed_->isHidden() ? 0 : fixed_->height());
    return {QFrame::sizeHint().width(), layout()->itemAt(1)->sizeHint().height() + 5 + (isOpen() ? body : 0)};
}

} // namespace lrlab::ui
