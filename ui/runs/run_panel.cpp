#include "ui/runs/run_panel.h"

#include "ui/runs/card_delegate.h"
#include "ui/runs/run_commands.h"
#include "ui/runs/run_model.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

#include <QListView>

namespace lrlab::ui {
namespace {

QLabel* makeNote(const Lab& lab, const RunStore& store) {
    QLabel* note = makeLabel("muted");
    note->setObjectName("runsNote");
    note->setWordWrap(true);
    const auto refresh = [note, &lab, &store] {
        if (lab.runs().empty()) {
            note->setText(QObject::tr("Each press of Train adds a run here, to compare with the others. So "
                                      "does a log that you drop."));
        } else {
            note->setText(store.unstored().empty() ? QString()
                                                   : QObject::tr("Save the project to keep its runs."));
        }
        note->setHidden(note->text().isEmpty());
    };
    QObject::connect(&lab, &Lab::runsChanged, note, refresh);
    QObject::connect(&lab, &Lab::updated, note, refresh);
    QObject::connect(&store, &RunStore::changed, note, refresh);
    return note;
}

} // namespace

RunPanel::RunPanel(Document& document, Lab& lab, const RunStore& store, const QList<QAction*>& commands,
                   QWidget* parent)
    : QWidget(parent) {
    auto* list = new QListView;
    list->setObjectName("runs");
    list->setAccessibleName(tr("Runs"));
    list->setModel(new RunModel(lab, this));
    list->setItemDelegate(new CardDelegate(this));
    list->setUniformItemSizes(true);
    followTypeScale(list, [list] { list->reset(); });
    list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list->setEditTriggers(QAbstractItemView::DoubleClicked);
    list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    const auto numberAt = [&lab](const QModelIndex& index) {
        return lab.runs()[static_cast<std::size_t>(index.row())].number;
    };
    const auto selection = [list, numberAt] {
        std::vector<int> numbers;
        std::ranges::transform(list->selectionModel()->selectedRows(), std::back_inserter(numbers), numberAt);
        return numbers;
    };
    commands_ = new RunCommands(document, lab, list, selection, [list] { list->edit(list->currentIndex()); });
    connect(list, &QListView::pressed, this,
            [this, numberAt](const QModelIndex& index) { emit runPicked(numberAt(index)); });

    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {12, 9, 12, 8}, 6, this);
    QBoxLayout* heading = makeBox(QBoxLayout::LeftToRight, {}, 2);
    heading->addWidget(makeHeading(tr("Runs")), 1);
    for (QAction* command : commands) {
        heading->addWidget(makeButton(command, "link"));
    }
    column->addLayout(heading);
    column->addWidget(list, 1);
    column->addWidget(makeNote(lab, store));
}

} // namespace lrlab::ui
