#include "ui/landscape/race_panel.h"

#include "core/base/input_error.h"
#include "core/landscape/race.h"
#include "ui/base/qt_text.h"
#include "ui/landscape/step_text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

#include <QEvent>
#include <QHeaderView>
#include <QMenu>
#include <QScrollArea>
#include <QShortcut>
#include <QTreeWidget>

namespace lrlab::ui {

RacePanel::RacePanel(Document& document, const RaceView& race, const Playhead& playhead)
    : document_(document), race_(race), list_(new QTreeWidget),
      remove_(
          makeButton("removeRacer", "smallLink", tr("Remove"), tr("Takes the selected racer out (Delete)"))),
      note_(makeLabel("warning")), stepHeading_(makeHeading({})), step_(new QLabel) {
    QPushButton* add = makeButton("addRacer", "smallLink", tr("+ Add"),
                                  tr("Another optimizer, at a rate that is tuned for it"));
    QPushButton* tune = makeButton("tuneRacers", "smallLink", tr("Tune"),
                                   tr("Gives each racer the peak rate that brings it down fastest"));
    connect(add, &QPushButton::clicked, this,
            [add, menu = makeAddMenu()] { menu->popup(add->mapToGlobal(add->rect().bottomLeft())); });
    connect(tune, &QPushButton::clicked, this, [this] { edit(tr("Tune Rates"), withTunedRates); });
    connect(remove_, &QPushButton::clicked, this, [this] {
        const int row = list_->currentIndex().row();
        edit(tr("Remove Racer"), [row](const Project& project) { return withoutRacer(project, row); });
    });
    setUpList();
    note_->setObjectName("raceNote");
    note_->setWordWrap(true);
    stepHeading_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    step_->setObjectName("stepRule");
    step_->setAccessibleName(tr("The update rule at this step"));
    step_->setTextFormat(Qt::RichText);
    step_->setWordWrap(true);
    step_->setAlignment(Qt::AlignTop);
    step_->setMinimumSize(1, 1);
    setRelativeFont(step_, 0.95);
    auto* scroller = new QScrollArea;
    scroller->setWidget(step_);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);

    QBoxLayout* heading = makeBox(QBoxLayout::LeftToRight, {}, 2);
    heading->addWidget(makeHeading(tr("Race")), 1);
    for (QPushButton* button : {add, remove_, tune}) {
        heading->addWidget(button);
    }
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {12, 14, 10, 8}, 6, this);
    column->addLayout(heading);
    column->addWidget(list_);
    column->addWidget(note_);
    column->addSpacing(6);
    column->addWidget(stepHeading_);
    column->addWidget(scroller, 1);
    connect(&race, &RaceView::changed, this, &RacePanel::refresh);
    connect(&playhead, &Playhead::changed, this, &RacePanel::refresh);
}

void RacePanel::setUpList() {
    list_->setObjectName("racers");
    list_->setAccessibleName(tr("Racers and their losses"));
    list_->setColumnCount(2);
    list_->setHeaderHidden(true);
    list_->setTextElideMode(Qt::ElideMiddle);
    list_->setRootIsDecorated(false);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    list_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    const auto rename = [this] { list_->editItem(list_->currentItem(), 0); };
    connect(list_, &QTreeWidget::itemDoubleClicked, this, rename);
    new QShortcut(Qt::Key_F2, list_, this, rename, Qt::WidgetShortcut);
    new QShortcut(QKeySequence::Delete, list_, remove_, &QPushButton::click, Qt::WidgetShortcut);
    connect(list_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (const int row = list_->indexOfTopLevelItem(item); row >= 0 && race_.tracks().at(row).path) {
            edit(tr("Pick Racer"), [row](const Project& project) { return withLead(project, row); });
        }
    });
    connect(list_, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
        edit(tr("Rename Racer"), [&](Project project) {
            project.race.at(list_->indexOfTopLevelItem(item)).name = item->text(0).simplified().toStdString();
            return project;
        });
    });
}

QMenu* RacePanel::makeAddMenu() {
    auto* menu = new QMenu(this);
    menu->setToolTipsVisible(true);
    const auto offer = [&](const QString& label, const Spec& optimizer, std::optional<double> momentum = {}) {
        QAction* action = menu->addAction(label, this, [=, this] {
            edit(tr("Add Racer"), [&](const Project& project) {
                return withTunedRate(withRacer(project, plainRecipe(optimizer, momentum)),
                                     project.race.size());
            });
        });
        action->setToolTip(toolTipText(qt(optimizer.kind().help)));
        return action;
    };
    menu->addAction(tr("A Copy of the Selected Racer"), this, [this] {
        edit(tr("Add Racer"), [](const Project& project) { return withRacer(project, recipeOf(project)); });
    });
    menu->addSeparator();
    for (const Kind* kind : optimizerKinds()) {
        const OptimizerKind::Traits& traits = static_cast<const OptimizerKind*>(kind)->traits;
        const bool fits = !traits.onlyMatrices;
        offer(fits ? qt(kind->label) : tr("%1 (needs matrices)").arg(qt(kind->label)),
              Spec(*kind, traits.starter))
            ->setEnabled(fits);
        if (kind->name == "sgd") {
            offer(tr("SGD + momentum"), Spec(*kind), 0.9);
            offer(tr("SGD + Nesterov"), Spec(*kind, {{"nesterov", true}}), 0.9);
        }
    }
    return menu;
}

void RacePanel::edit(const QString& label, const std::function<Project(Project)>& change) {
    try {
        document_.edit(label, change(document_.project()));
    } catch (const InputError& error) {
        emit problem(tr("The race was not changed: %1").arg(qt(error.what())));
    }
    refresh();
}

void RacePanel::showEvent(QShowEvent*) { refresh(); }

void RacePanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) {
        const QSignalBlocker notAnEdit(list_);
        list_->clear();
        QMetaObject::invokeMethod(this, &RacePanel::refresh, Qt::QueuedConnection);
    }
}

void RacePanel::refresh() {
    if (!isVisible() || !race_.lead()) {
        return;
    }
    const std::vector<Track>& tracks = race_.tracks();
    const QSignalBlocker notAnEdit(list_);
    while (list_->topLevelItemCount() > std::ssize(tracks)) {
        delete list_->takeTopLevelItem(list_->topLevelItemCount() - 1);
    }
    // One that cannot run cannot lead, but may be selected to be removed.
    const int selected = list_->currentIndex().row();
    const bool staysSelected = selected >= 0 && !tracks.at(selected).path;
    QStringList notes;
    for (const Track& track : tracks) {
        QTreeWidgetItem* item = list_->topLevelItem(static_cast<int>(track.style));
        if (!item) {
            item = new QTreeWidgetItem(list_);
            item->setFlags(item->flags() | Qt::ItemIsEditable);
            item->setIcon(0, markerIcon(track.style));
            item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
            item->setToolTip(1, tr("Its loss at this step"));
        }
        item->setText(0, track.name);
        item->setToolTip(
            0, toolTipText(track.name + '\n' +
                           tr("Click to edit its optimizer and schedule, or double-click to rename it")));
        item->setText(1, track.standing(race_.step()));
        item->setForeground(1, track.wentWrong(race_.step()) ? colors().danger : colors().muted);
        if (track.leads && !staysSelected && (list_->currentItem() != item || !item->isSelected())) {
            list_->setCurrentItem(item);
        }
        if (!track.path) {
            notes << track.name + ": " + track.problem;
        }
    }
    if (race_.lead()->plan->task->model.find("weights")) {
        notes << tr("The race begins at Start, and not at Weights.");
    }
    list_->setFixedHeight(list_->sizeHintForRow(0) * std::min(list_->topLevelItemCount(), 8) +
                          2 * list_->frameWidth());
    remove_->setEnabled(tracks.size() > 1);
    note_->setText(notes.join('\n'));
    note_->setHidden(notes.isEmpty());
    stepHeading_->setText(
        tr("STEP %1 · %2")
            .arg(qt(grouped(std::min(race_.step(), race_.lead()->path->steps()))), race_.lead()->name));
    step_->setText(stepText(*race_.lead(), race_.anatomy()));
}

} // namespace lrlab::ui
