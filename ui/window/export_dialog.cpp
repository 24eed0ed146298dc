#include "ui/window/export_dialog.h"

#include "core/base/files.h"
#include "core/base/input_error.h"
#include "ui/qt_text.h"
#include "ui/widgets/basics.h"
#include "ui/window/file_dialogs.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QFileInfo>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QThread>

namespace lrlab::ui {
namespace {

constexpr std::size_t previewBytes = 200'000;
constexpr std::size_t clipboardBytes = 16'000'000;

} // namespace

ExportDialog::ExportDialog(PlanPtr plan, QString projectPath, QWidget* parent)
    : QDialog(parent), plan_(std::move(plan)), projectPath_(std::move(projectPath)), targets_(new ChoiceBox),
      help_(makeLabel("muted")), preview_(new QPlainTextEdit), outcome_(makeLabel("muted")),
      save_(makeButton("saveExport", "", tr("Save As…"), tr("Writes the whole export to a file"))),
      copy_(makeButton("copyExport", "primary", tr("Copy"), tr("Copies the whole export to the clipboard"))) {
    setObjectName("exportDialog");
    setWindowTitle(tr("Export"));
    targets_->setObjectName("target");
    targets_->setAccessibleName(tr("Export as"));
    targets_->setMinimumWidth(170);
    for (const Kind* kind : exportTargets()) {
        targets_->addItem(qt(kind->label), qt(kind->name));
    }
    help_->setWordWrap(true);
    outcome_->setObjectName("outcome");
    outcome_->setWordWrap(true);
    preview_->setObjectName("preview");
    preview_->setAccessibleName(tr("Preview"));
    preview_->setReadOnly(true);
    preview_->setLineWrapMode(QPlainTextEdit::NoWrap);
    QFont code = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    code.setStyleHint(QFont::Monospace);
    preview_->setFont(code);

    QPushButton* closeButton = makeButton("closeExport", "", tr("Close"), {});
    copy_->setDefault(true);

    QBoxLayout* top = makeBox(QBoxLayout::LeftToRight, {}, 12);
    top->addWidget(targets_);
    top->addWidget(help_, 1);
    QBoxLayout* bottom = makeBox(QBoxLayout::LeftToRight, {}, 8);
    bottom->addWidget(outcome_, 1);
    for (QPushButton* button : {closeButton, save_, copy_}) {
        bottom->addWidget(button);
    }
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {14, 14, 14, 14}, 10, this);
    column->addLayout(top);
    column->addWidget(preview_, 1);
    column->addLayout(bottom);
    resize(QSize(900, 660).boundedTo(parent ? parent->size() * 0.92 : maximumSize()));

    connect(targets_, &QComboBox::currentIndexChanged, this, &ExportDialog::showPreview);
    connect(copy_, &QPushButton::clicked, this, &ExportDialog::copy);
    connect(save_, &QPushButton::clicked, this, &ExportDialog::save);
    connect(closeButton, &QPushButton::clicked, this, &QDialog::reject);
    showPreview();
}

const ExportTarget& ExportDialog::target() const {
    return findExportTarget(targets_->currentData().toString().toStdString());
}

void ExportDialog::showPreview() {
    help_->setText(qt(target().help));
    Strings omissions;
    QString refusal;
    try {
        omissions = target().omissions(*plan_);
    } catch (const InputError& error) {
        refusal = tr("This design cannot be exported so: %1.").arg(qt(error.problem()));
    }
    save_->setEnabled(refusal.isEmpty() && !saving_);
    copy_->setEnabled(refusal.isEmpty());
    if (!refusal.isEmpty()) {
        preview_->clear();
        report("error", refusal);
        return;
    }
    const ExportText start = exportText(target(), *plan_, previewBytes);
    preview_->setPlainText(qt(start.text) + (start.complete ? "" : "…"));
    QStringList notes;
    if (!start.complete) {
        notes << tr("The preview shows only the start.");
    }
    for (std::size_t i = 0; i < std::min<std::size_t>(3, omissions.size()); ++i) {
        notes << sentence(qt(omissions[i])) + (i == 2 && omissions.size() > 3 ? tr(", and so on.") : ".");
    }
    report("muted", notes.isEmpty() ? tr("What you export is yours, with no conditions.") : notes.join(' '));
}

void ExportDialog::copy() {
    const ExportText whole = exportText(target(), *plan_, clipboardBytes);
    if (!whole.complete) {
        report("error", tr("This is over %1, too much for the clipboard. Save it to a file.")
                            .arg(qt(byteSize(clipboardBytes))));
        return;
    }
    QApplication::clipboard()->setText(qt(whole.text));
    report("muted", tr("Copied %1.").arg(qt(counted(std::ranges::count(whole.text, '\n'), "line"))));
}

void ExportDialog::save() {
    const QFileInfo suggestion(QFileInfo(projectPath_).dir(), qt(target().fileName));
    const QString path = askWhereToSave(this, tr("Save Export"), suggestion.filePath(), qt(target().label));
    if (path.isEmpty()) {
        return;
    }
    if (!projectPath_.isEmpty() && QFileInfo(path) == QFileInfo(projectPath_)) {
        report("error", tr("%1 is the project itself, which would be lost.").arg(path));
        return;
    }
    // A long table takes a while to write, and the window must not wait for it.
    const auto failure = std::make_shared<QString>();
    QThread* writer = QThread::create([plan = plan_, write = target().write, path, failure] {
        try {
            writeFile(path.toStdString(), [&](std::ostream& out) { write(*plan, out); });
        } catch (const std::exception& error) {
            *failure = sentence(qt(error.what()));
        }
    });
    writer->setParent(this);
    connect(writer, &QThread::finished, this, [this, path, failure] {
        saving_ = false;
        save_->setEnabled(copy_->isEnabled());
        report(failure->isEmpty() ? "muted" : "error",
               failure->isEmpty() ? tr("Saved %1.").arg(path) : *failure);
    });
    saving_ = true;
    save_->setEnabled(false);
    report("muted", tr("Saving…"));
    writer->start();
}

void ExportDialog::report(const char* role, const QString& text) {
    setStyleProperty(outcome_, "role", role);
    outcome_->setText(text);
}

void ExportDialog::done(int result) {
    // It stays until the file is written, so that a failure is seen.
    if (!saving_) {
        QDialog::done(result);
    }
}

ExportDialog::~ExportDialog() {
    for (QThread* writer : findChildren<QThread*>()) {
        writer->wait();
    }
}

} // namespace lrlab::ui
