#include "ui/transfer/export_dialog.h"

#include "core/base/files.h"
#include "core/export/python_text.h"
#include "ui/base/qt_text.h"
#include "ui/document/recent_files.h"
#include "ui/transfer/nearest_plot.h"
#include "ui/transfer/text_boxes.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/file_dialogs.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QDir>
#include <QFileInfo>
#include <QScrollArea>
#include <QShortcut>
#include <QThread>

namespace lrlab::ui {
namespace {

constexpr std::size_t previewBytes = 200'000;
constexpr std::size_t clipboardBytes = 16'000'000;

} // namespace

ExportDialog::ExportDialog(PlanPtr plan, QString projectPath, ExportChoices& choices, QWidget* parent)
    : QDialog(parent), plan_(std::move(plan)), projectPath_(std::move(projectPath)), choices_(choices),
      form_(new Form(QBoxLayout::TopToBottom, this)),
      approximate_(new QCheckBox(tr("Allow an approximation"))),
      preview_(makeTextBox("preview", tr("Preview"))), usage_(makeTextBox("usage", tr("Lines that load it"))),
      notices_(makeNoticeBox("notices")), resuming_(makeLabel("rule")), refusal_(makeLabel("")),
      nearest_(makeButton("nearestTarget", "primary", {},
                          tr("The nearest target that gives this design exactly"))),
      allow_(makeButton("approximateExport", "", tr("Approximate"),
                        tr("Exports the nearest that this target can do, and says what differs"))),
      outcome_(makeLabel("muted")),
      save_(makeButton("saveExport", "", tr("Save As…"), tr("Writes the whole export to a file"))),
      copy_(makeButton("copyExport", "primary", tr("Copy"), tr("Copies the whole export to the clipboard"))) {
    setObjectName("exportDialog");
    setWindowTitle(tr("Export"));
    std::erase_if(choices_.options.patterns, [&](const auto& renamed) {
        return std::ranges::count(plan_->groups, renamed.first, &GroupPlan::name) == 0;
    });
    choices_.options.approximate = false;
    approximate_->setObjectName("approximate");
    approximate_->setToolTip(allow_->toolTip());
    outcome_->setObjectName("outcome");
    outcome_->setWordWrap(true);

    auto* questions = new QScrollArea;
    questions->setWidget(new QWidget);
    questions->setWidgetResizable(true);
    questions->setFrameShape(QFrame::NoFrame);
    questions->setFocusPolicy(Qt::NoFocus);
    questions->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    questions->setFixedWidth(fontMetrics().averageCharWidth() * 42);
    QBoxLayout* left = makeBox(QBoxLayout::TopToBottom, {0, 0, 4, 0}, 12, questions->widget());
    left->addWidget(form_);
    left->addWidget(approximate_);
    left->addStretch(1);
    QBoxLayout* top = makeBox(QBoxLayout::LeftToRight, {}, 10);
    top->addWidget(questions);
    QBoxLayout* right = makeBox(QBoxLayout::TopToBottom, {}, 8);
    right->addWidget(plot_ = new NearestPlot("nearestPlot"));
    right->addWidget(makePreviewPage(), 1);
    right->addWidget(makeRefusalPage(), 1);
    top->addLayout(right, 1);

    QPushButton* closeButton = makeButton("closeExport", "", tr("Close"), tr("Goes back to the design"));
    new QShortcut(QKeySequence::Save, this, save_, &QPushButton::click);
    QBoxLayout* bottom = makeButtonRow({closeButton, save_, copy_});
    bottom->insertWidget(0, outcome_, 100);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {14, 14, 14, 14}, 10, this);
    column->addLayout(top, 1);
    column->addLayout(bottom);
    resize(QSize(1180, 720).boundedTo(parent ? parent->size() * 0.94 : maximumSize()));

    connect(approximate_, &QCheckBox::clicked, this, [this](bool on) {
        choices_.options.approximate = on;
        refresh();
    });
    connect(copy_, &QPushButton::clicked, this, &ExportDialog::copy);
    connect(save_, &QPushButton::clicked, this, &ExportDialog::save);
    connect(closeButton, &QPushButton::clicked, this, &QDialog::reject);
    refresh();
    form_->findChild<QWidget*>("target")->setFocus();
}

QWidget* ExportDialog::makePreviewPage() {
    QPushButton* copyUsage =
        makeButton("copyUsage", "smallLink", tr("Copy these lines"), tr("Copies them to the clipboard"));
    connect(copyUsage, &QPushButton::clicked, this, [this] {
        QApplication::clipboard()->setText(usage_->toPlainText());
        report("muted", tr("Copied the lines that load it."));
    });
    QBoxLayout* heading = makeButtonRow({copyUsage});
    heading->insertWidget(0, makeHeading(tr("To load it")));
    usageBox_ = new QWidget;
    QBoxLayout* usage = makeBox(QBoxLayout::TopToBottom, {}, 4, usageBox_);
    usage->addLayout(heading);
    usage->addWidget(usage_);
    previewPage_ = new QWidget;
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {}, 8, previewPage_);
    resuming_->setObjectName("resuming");
    resuming_->setWordWrap(true);
    resuming_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    column->addWidget(resuming_);
    column->addWidget(notices_);
    column->addWidget(preview_, 3);
    column->addWidget(usageBox_, 2);
    return previewPage_;
}

QWidget* ExportDialog::makeRefusalPage() {
    refusal_->setObjectName("refusal");
    refusal_->setWordWrap(true);
    refusal_->setAlignment(Qt::AlignCenter);
    connect(allow_, &QPushButton::clicked, approximate_, &QCheckBox::click);
    connect(nearest_, &QPushButton::clicked, this, [this] {
        choices_.target = nearest_->property("target").toString().toStdString();
        refresh();
    });
    QBoxLayout* buttons = makeButtonRow({nearest_, allow_});
    buttons->addStretch(1);
    refusalPage_ = makeFrame("card");
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {60, 20, 60, 20}, 18, refusalPage_);
    column->addStretch(2);
    column->addWidget(refusal_);
    column->addLayout(buttons);
    column->addStretch(3);
    return refusalPage_;
}

void ExportDialog::refresh() {
    const ExportOptions& options = choices_.options;
    form_->setRows(exportRows(plan_, choices_, this, [this] { refresh(); }));
    approximate_->setChecked(options.approximate);
    approximate_->setVisible(options.approximate);
    export_.reset();
    report("muted", tr("What you export is yours, with no conditions."));
    const ExportTarget& target = findExportTarget(choices_.target);
    std::optional<Approximation> approximation;
    try {
        if (options.lacksEpoch(plan_->timeline)) {
            throw InputError("", "to step it once an epoch, give the steps in one of your epochs");
        }
        export_ = prepareExport(target, plan_, options);
        approximation = export_->approximation;
        showPreview();
    } catch (const ExportRefusal& refusal) {
        approximation = refusal.approximation ? std::optional(*refusal.approximation) : std::nullopt;
        showRefusal(tr("%1 cannot express this design.\n\n%2").arg(qt(target.label), qt(refusal.what())),
                    refusal.nearest, refusal.approximable);
    } catch (const InputError& error) {
        showRefusal(error.field().empty() ? sentence(qt(error.what())) : qt(error.what()), {}, false);
    }
    plot_->showApproximation(std::move(approximation), qt(target.label));
    // Hidden first, or the dialog would grow to hold both.
    (export_ ? refusalPage_ : previewPage_)->hide();
    (export_ ? previewPage_ : refusalPage_)->show();
    save_->setEnabled(export_ && !saving_);
    copy_->setEnabled(export_.has_value());
}

void ExportDialog::showPreview() {
    const ExportText start = exportText(*export_, previewBytes);
    preview_->setPlainText(qt(start.text) + (start.complete ? "" : "…"));
    if (!start.complete) {
        report("muted", tr("The preview shows only the start."));
    }
    usage_->setPlainText(qt(export_->usage));
    resuming_->setText(qt(export_->resuming));
    resuming_->setVisible(!export_->resuming.empty());
    usageBox_->setVisible(!export_->usage.empty());
    showNotices(*notices_, export_->notices);
}

void ExportDialog::showRefusal(const QString& why, const std::string& nearest, bool approximable) {
    refusal_->setText(why + '.');
    nearest_->setVisible(!nearest.empty());
    if (!nearest.empty()) {
        nearest_->setProperty("target", qt(nearest));
        nearest_->setText(tr("Use %1").arg(qt(findExportTarget(nearest).label)));
    }
    allow_->setVisible(approximable);
}

bool ExportDialog::ready() {
    if (const QString refused = form_->firstError(); !refused.isEmpty()) {
        report("error", refused);
        return false;
    }
    return export_.has_value();
}

void ExportDialog::copy() {
    if (!ready()) {
        return;
    }
    const ExportText whole = exportText(*export_, clipboardBytes);
    if (!whole.complete) {
        report("error", tr("This is over %1, too much for the clipboard. Save it to a file.")
                            .arg(qt(byteSize(clipboardBytes))));
        return;
    }
    QApplication::clipboard()->setText(qt(whole.text));
    report("muted", tr("Copied %1.").arg(qt(counted(std::ranges::count(whole.text, '\n'), "line"))));
}

void ExportDialog::save() {
    if (!ready()) {
        return;
    }
    const QFileInfo suggestion(QDir(startingFolder(projectPath_)), qt(export_->fileName));
    const QString path = askWhereToSave(this, tr("Save Export"), suggestion.filePath(),
                                        qt(findExportTarget(choices_.target).label));
    if (path.isEmpty()) {
        return;
    }
    // A long table takes a while to write, and the window must not wait for it.
    const auto failure = std::make_shared<QString>();
    QThread* writer = QThread::create([write = export_->write, path, failure] {
        try {
            writeFile(path.toStdString(), write);
        } catch (const std::exception& error) {
            *failure = sentence(qt(causeOf(error)));
        }
    });
    writer->setParent(this);
    connect(writer, &QThread::finished, this, [this, path, failure] {
        saving_ = false;
        save_->setEnabled(copy_->isEnabled());
        report(failure->isEmpty() ? "muted" : "error",
               failure->isEmpty() ? tr("Saved %1.").arg(path) : *failure);
    });
    usage_->setPlainText(qt(replaceAll(export_->usage, pythonString(export_->fileName),
                                       pythonString(QFileInfo(path).fileName().toStdString()))));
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
    // A field that loses the focus from here on would refresh a dialog that is gone.
    form_->setRows({});
    for (QThread* writer : findChildren<QThread*>()) {
        writer->wait();
    }
}

} // namespace lrlab::ui
