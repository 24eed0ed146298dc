#include "ui/schedule/curve_table.h"

#include "core/base/input_error.h"
#include "ui/base/qt_text.h"
#include "ui/schedule/curve_model.h"
#include "ui/widgets/basics.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QTableView>

namespace lrlab::ui {

void CurveTable::show(const CurveCommands& commands, QWidget* window) {
    for (QDialog* old : window->findChildren<QDialog*>("curveTable")) {
        old->close();
    }
    auto* table = new CurveTable(commands, window);
    table->setAttribute(Qt::WA_DeleteOnClose);
    // Over the runs, where it hides least of the curve.
    table->move(window->mapToGlobal(QPoint(window->width() - table->width() - 12, 90)));
    table->QDialog::show();
    table->activateWindow();
}

CurveTable::CurveTable(const CurveCommands& commands, QWidget* window)
    : QDialog(window), model_(new CurveModel(commands, this)), table_(new QTableView),
      error_(makeLabel("error")) {
    setObjectName("curveTable");
    setWindowTitle(channelLabel(commands.channel()));
    table_->setObjectName("curveCells");
    table_->setAccessibleName(windowTitle());
    table_->setModel(model_);
    table_->setSelectionBehavior(QAbstractItemView::SelectItems);
    table_->setTabKeyNavigation(false);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->verticalHeader()->hide();
    table_->setCurrentIndex(model_->index(0, CurveModel::Value));
    table_->installEventFilter(this);
    error_->setObjectName("curveTableError");
    error_->setWordWrap(true);
    error_->hide();

    QBoxLayout* buttons = makeBox(QBoxLayout::LeftToRight, {}, 2);
    const auto addButton = [&](const char* name, const QString& text, const QString& help,
                               void (CurveTable::*act)()) {
        QPushButton* button = makeButton(name, "link", text, help);
        connect(button, &QPushButton::clicked, this, [this, act] { attempt([&] { (this->*act)(); }); });
        buttons->addWidget(button);
    };
    addButton("addRow", tr("Add"), tr("Adds a row under the current one (Insert)"), &CurveTable::addRow);
    addButton("removeRows", tr("Remove"), tr("Removes the selected rows (Delete)"), &CurveTable::removeRows);
    addButton("copyRows", tr("Copy"), tr("Copies the selected rows' values as a column (Ctrl+C)"),
              &CurveTable::copy);
    addButton("pasteRows", tr("Paste"),
              tr("Writes a column or a Python list over the values, from the current row down (Ctrl+V)"),
              &CurveTable::paste);
    QPushButton* done =
        makeButton("closeTable", "", tr("Close"), tr("Keeps the changes, which Undo takes back"));
    buttons->addStretch(1);
    buttons->addWidget(done);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {10, 10, 10, 10}, 8, this);
    column->addWidget(table_, 1);
    column->addWidget(error_);
    column->addLayout(buttons);
    resize(350, 460);
    addActions(window->findChildren<QAction*>("undo") + window->findChildren<QAction*>("redo"));

    connect(done, &QPushButton::clicked, this, &QDialog::close);
    connect(model_, &CurveModel::lost, this, &QDialog::close);
    connect(model_, &CurveModel::refused, error_, [this](const QString& why) {
        error_->setText(why);
        error_->show();
    });
    connect(&commands.document(), &Document::changed, error_, &QWidget::hide);
}

bool CurveTable::eventFilter(QObject*, QEvent* event) {
    const auto* key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event) : nullptr;
    if (key && key->matches(QKeySequence::Copy)) {
        copy();
    } else if (key && key->matches(QKeySequence::Paste)) {
        attempt([this] { paste(); });
    } else if (key && key->key() == Qt::Key_Insert) {
        attempt([this] { addRow(); });
    } else if (key && key->key() == Qt::Key_Delete) {
        attempt([this] { removeRows(); });
    } else {
        return false;
    }
    return true;
}

void CurveTable::attempt(const std::function<void()>& act) {
    try {
        act();
    } catch (const InputError& error) {
        emit model_->refused(sentence(qt(error.what())));
    }
}

std::vector<int> CurveTable::selectedRows() const {
    std::vector<int> rows;
    for (const QItemSelectionRange& range : table_->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) {
            rows.push_back(row);
        }
    }
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    return rows;
}

void CurveTable::addRow() {
    const int row = std::max(0, table_->currentIndex().row());
    model_->duplicate(row);
    table_->setCurrentIndex(model_->index(row + 1, CurveModel::Value));
}

void CurveTable::removeRows() {
    if (const std::vector<int> rows = selectedRows(); !rows.empty()) {
        model_->remove(rows);
        table_->setCurrentIndex(
            model_->index(std::min(rows.front(), model_->rowCount() - 1), CurveModel::Value));
    }
}

void CurveTable::copy() {
    QString column;
    for (const int row : selectedRows()) {
        column += model_->index(row, CurveModel::Value).data(Qt::EditRole).toString() + '\n';
    }
    QApplication::clipboard()->setText(column);
}

void CurveTable::paste() {
    model_->paste(std::max(0, table_->currentIndex().row()), QApplication::clipboard()->text());
}

} // namespace lrlab::ui
