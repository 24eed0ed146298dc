#include "ui/logs/open_log_dialog.h"

#include "core/client/engine_kinds.h"
#include "ui/base/qt_text.h"
#include "ui/lab/saved_engines.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/file_dialogs.h"

#include <QDateTime>
#include <QFormLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QTreeWidget>

namespace lrlab::ui {
namespace {

/// Returns its button that accepts.
QPushButton* addOpenButtons(QDialog& dialog, QBoxLayout* column) {
    QPushButton* accept = makeButton("acceptLog", "primary", QObject::tr("Open"),
                                     QObject::tr("Adds it to this project's runs"));
    QPushButton* cancel = makeButton("cancelLog", "", QObject::tr("Cancel"), QObject::tr("Opens nothing"));
    accept->setDefault(true);
    QObject::connect(accept, &QPushButton::clicked, &dialog, &QDialog::accept);
    QObject::connect(cancel, &QPushButton::clicked, &dialog, &QDialog::reject);
    column->addLayout(makeButtonRow({cancel, accept}));
    return accept;
}

QLineEdit* makeLine(const char* name, const QString& title, const QString& placeholder) {
    auto* line = new QLineEdit;
    line->setObjectName(name);
    line->setProperty("role", "field");
    line->setAccessibleName(title);
    line->setPlaceholderText(placeholder);
    return line;
}

ChoiceBox* makeMachineBox() {
    auto* machine = new ChoiceBox;
    machine->setObjectName("logMachine");
    machine->setProperty("role", "field");
    machine->setAccessibleName(QObject::tr("Machine"));
    machine->setToolTip(QObject::tr("The SSH engines of the device menu are listed here"));
    machine->addItem(QObject::tr("This computer"), QString());
    for (const Spec& engine : savedEngines()) {
        if (hasHost(engine)) {
            machine->addItem(qt(engine.text("name")), qt(engine.text("name")));
        }
    }
    return machine;
}

QTreeWidget* makeRunTable(const std::vector<ListedRun>& runs) {
    auto* table = new QTreeWidget;
    table->setObjectName("logRuns");
    table->setAccessibleName(QObject::tr("Runs"));
    table->setHeaderLabels({QObject::tr("Run"), QObject::tr("Format"), QObject::tr("Last written")});
    table->setRootIsDecorated(false);
    table->setUniformRowHeights(true);
    table->setTextElideMode(Qt::ElideMiddle);
    table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    for (const ListedRun& run : runs) {
        const QDateTime time =
            QDateTime::fromSecsSinceEpoch(std::llround(std::clamp(run.writtenAt, 0.0, 1e11)));
        new QTreeWidgetItem(table, {qt(run.name), qt(run.format),
                                    run.writtenAt > 0 ? time.toString("yyyy-MM-dd hh:mm:ss") : QString()});
    }
    table->setSortingEnabled(true);
    table->sortByColumn(2, Qt::DescendingOrder);
    table->header()->setStretchLastSection(false);
    table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    table->setCurrentItem(table->topLevelItem(0));
    return table;
}

} // namespace

std::optional<LogAddress> askForLog(QWidget* window, const QString& startingFolder) {
    QDialog dialog(window);
    dialog.setWindowTitle(QObject::tr("Open Log"));
    QLabel* help = makeLabel(
        "muted",
        QObject::tr("A run's folder, a folder of runs, or a file: TensorBoard, Transformers, W&B, "
                    "MLflow, CSV or JSON Lines. It joins this project's runs, and is followed as it grows."));
    help->setWordWrap(true);
    help->setFixedWidth(dialog.fontMetrics().averageCharWidth() * 72);
    ChoiceBox* machine = makeMachineBox();
    QLineEdit* path = makeLine("logPath", QObject::tr("Path"), "~/runs/tuesday");
    QPushButton* folder = makeButton("chooseLogFolder", "", QObject::tr("Folder…"),
                                     QObject::tr("Chooses a folder and opens it"));
    QPushButton* file =
        makeButton("chooseLogFile", "", QObject::tr("File…"), QObject::tr("Chooses a file and opens it"));
    QBoxLayout* place = makeBox(QBoxLayout::LeftToRight, {}, 6);
    place->addWidget(path, 1);
    place->addWidget(folder);
    place->addWidget(file);
    auto* form = new QFormLayout;
    form->addRow(QObject::tr("On"), machine);
    form->addRow(QObject::tr("Path"), place);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {16, 14, 16, 14}, 12, &dialog);
    column->addWidget(help);
    column->addLayout(form);
    column->setSizeConstraint(QLayout::SetFixedSize);
    QPushButton* accept = addOpenButtons(dialog, column);

    const auto refresh = [&] {
        accept->setEnabled(!path->text().trimmed().isEmpty());
        folder->setEnabled(machine->currentIndex() == 0);
        file->setEnabled(machine->currentIndex() == 0);
    };
    const auto take = [&](const QString& chosen) {
        if (!chosen.isEmpty()) {
            path->setText(chosen);
            dialog.accept();
        }
    };
    QObject::connect(path, &QLineEdit::textChanged, &dialog, refresh);
    QObject::connect(machine, &QComboBox::currentIndexChanged, &dialog, refresh);
    QObject::connect(folder, &QPushButton::clicked, &dialog, [&] {
        take(QFileDialog::getExistingDirectory(&dialog, dialog.windowTitle(), startingFolder));
    });
    QObject::connect(file, &QPushButton::clicked, &dialog, [&] {
        take(QFileDialog::getOpenFileName(&dialog, dialog.windowTitle(), startingFolder));
    });
    refresh();
    path->setFocus();
    if (dialog.exec() != QDialog::Accepted) {
        return std::nullopt;
    }
    const QString typed = path->text().trimmed();
    return LogAddress{
        .path = (machine->currentIndex() == 0 ? QDir::cleanPath(absolutePath(typed)) : typed).toStdString(),
        .engine = machine->currentData().toString().toStdString()};
}

Strings askWhichRuns(QWidget* window, const LogAddress& address, const std::vector<ListedRun>& runs) {
    QDialog dialog(window);
    dialog.setWindowTitle(QObject::tr("Open Runs"));
    QLabel* help = makeLabel(
        "muted", QObject::tr("%1 has %2. Hold Ctrl or Shift to choose several.")
                     .arg(QFileInfo(qt(address.path)).fileName(), qt(counted(std::ssize(runs), "run"))));
    QLineEdit* filter = makeLine("logFilter", QObject::tr("Filter"), QObject::tr("Filter by name"));
    QTreeWidget* table = makeRunTable(runs);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {16, 14, 16, 14}, 10, &dialog);
    column->addWidget(help);
    column->addWidget(filter);
    column->addWidget(table, 1);
    QPushButton* accept = addOpenButtons(dialog, column);
    QObject::connect(table, &QTreeWidget::itemSelectionChanged, &dialog,
                     [&] { accept->setEnabled(!table->selectedItems().isEmpty()); });
    QObject::connect(table, &QTreeWidget::itemDoubleClicked, &dialog, &QDialog::accept);
    QObject::connect(filter, &QLineEdit::textChanged, &dialog, [&](const QString& part) {
        table->clearSelection();
        for (QTreeWidgetItemIterator item(table); *item; ++item) {
            (*item)->setHidden(!(*item)->text(0).contains(part, Qt::CaseInsensitive));
        }
        table->setCurrentItem(*QTreeWidgetItemIterator(table, QTreeWidgetItemIterator::NotHidden));
    });
    dialog.resize(QSize(720, 480).boundedTo(window->size()));
    table->setFocus();
    Strings names;
    for (const QTreeWidgetItem* item :
         dialog.exec() == QDialog::Accepted ? table->selectedItems() : QList<QTreeWidgetItem*>()) {
        names.push_back(item->text(0).toStdString());
    }
    return names;
}

} // namespace lrlab::ui
