#include "ui/transfer/config_dialog.h"

#include "core/base/line_difference.h"
#include "core/schema/field_text.h"
#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"
#include "ui/transfer/import_questions.h"
#include "ui/transfer/nearest_plot.h"
#include "ui/transfer/text_boxes.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/form.h"

#include <QApplication>
#include <QClipboard>
#include <QSyntaxHighlighter>

namespace lrlab::ui {
namespace {

class DifferenceColours : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& line) override {
        const QColor& color =
            line.startsWith('+') ? colors().good : (line.startsWith('-') ? colors().danger : colors().muted);
        setFormat(0, static_cast<int>(line.size()), color);
    }
};

} // namespace

ConfigDialog::ConfigDialog(PlanPtr design, ConfigSource source, std::optional<ResumePoint> resumption,
                           QWidget* parent)
    : QDialog(parent), design_(std::move(design)), source_(std::move(source)),
      options_{.resumption = std::move(resumption)}, heading_(makeLabel("")),
      length_(new Form(QBoxLayout::LeftToRight, this)), plot_(new NearestPlot("configPlot")),
      notices_(makeNoticeBox("configNotices")),
      difference_(makeTextBox("configDifference", tr("The lines that change"))), outcome_(makeLabel("error")),
      save_(makeButton("writeConfig", "primary", {}, tr("Changes these lines and nothing else"))) {
    setObjectName("configDialog");
    setWindowTitle(tr("Save into Config"));
    heading_->setObjectName("configHeading");
    heading_->setWordWrap(true);
    length_->setMaximumWidth(56 * fontMetrics().averageCharWidth());
    outcome_->setObjectName("configOutcome");
    outcome_->setWordWrap(true);
    new DifferenceColours(difference_->document());
    QPushButton* other =
        makeButton("otherConfig", "", tr("Another File…"), tr("Chooses another config, of any trainer"));
    QPushButton* cancel = makeButton("cancelConfig", "", tr("Cancel"), tr("Changes nothing"));
    save_->setDefault(true);
    QBoxLayout* bottom = makeButtonRow({other, cancel, save_});
    bottom->insertWidget(0, outcome_, 100);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {14, 14, 14, 14}, 8, this);
    for (QWidget* part : std::initializer_list<QWidget*>{heading_, length_, plot_, notices_}) {
        column->addWidget(part);
    }
    column->addWidget(difference_, 1);
    column->addLayout(bottom);
    resize(QSize(860, 660).boundedTo(parent->size() * 0.94));
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(save_, &QPushButton::clicked, this, &ConfigDialog::save);
    connect(other, &QPushButton::clicked, this, [this] {
        reject();
        emit otherFileWanted();
    });
}

ConfigDialog::~ConfigDialog() {
    // A field that loses the focus from here on would refresh a dialog that is gone.
    length_->setRows({});
}

QString ConfigDialog::name() const {
    return source_.file.empty() ? tr("the command") : qt(source_.file.filename().string());
}

bool ConfigDialog::prepare() {
    const auto attempt = [this](const ImportOptions& answers) {
        exported_ = exportInto(*design_, source_, options_, answers);
    };
    if (!askUntilSettled(attempt, answers_, tr("Save into %1").arg(name()),
                         isVisible() ? this : parentWidget())) {
        return false;
    }
    refresh();
    save_->setFocus();
    return true;
}

void ConfigDialog::refreshLength() {
    const Step steps = exported_->design->timeline.steps;
    const auto setSteps = [this](Step count) {
        const std::optional<Step> before = std::exchange(options_.steps, count);
        try {
            options_.steps = prepare() ? options_.steps : before;
        } catch (const InputError&) {
            options_.steps = before;
            throw;
        }
    };
    std::vector<FormRow> rows{
        {.id = "config.steps",
         .label = tr("Steps"),
         .help = tr("The optimizer updates in your run. The schedule keeps its shape."),
         .value = qt(grouped(steps)),
         .commit = [setSteps](const QString& text) { setSteps(typedSteps(text.toStdString())); }}};
    if (const PlanPtr& old = exported_->rewrite.old; old && old->timeline.steps != steps) {
        rows.push_back(
            {.id = "config:length",
             .type = FormRow::Type::Links,
             .links = {{"config:keepLength", tr("Keep the config's %1").arg(qt(grouped(old->timeline.steps))),
                        tr("Stretches the design to the run that the config has now"),
                        [setSteps, own = old->timeline.steps] { setSteps(own); }}}});
    }
    length_->setRows(rows);
}

void ConfigDialog::refresh() {
    const Rewrite& rewrite = exported_->rewrite;
    const QString trainer = qt(exported_->trainer->label);
    const QString what =
        tr("%1, as %2")
            .arg(source_.file.empty() ? tr("The command") : name(), qt(exported_->trainer->traits.source));
    heading_->setText(
        exported_->isExact()
            ? tr("%1. It gives this design at every step.").arg(what)
            : tr("%1. %2 cannot do all of this design, so this is the nearest.").arg(what, trainer));
    heading_->setToolTip(toolTipText(qt(source_.file.string())));
    refreshLength();
    plot_->showApproximation(exported_->approximation(), trainer);
    Strings notices = settleCompromises(rewrite.gaps.compromises, true);
    notices.insert(notices.end(), exported_->notices.begin(), exported_->notices.end());
    showNotices(*notices_, notices);
    difference_->setPlainText(rewrite.text == exported_->oldText
                                  ? tr("Nothing changes.")
                                  : qt(join(lineDifference(exported_->oldText, rewrite.text), "\n")));
    save_->setText(source_.file.empty() ? tr("Copy")
                                        : (exported_->isExact() ? tr("Save") : tr("Save the Nearest")));
}

void ConfigDialog::save() try {
    if (const QString refused = length_->firstError(); !refused.isEmpty()) {
        outcome_->setText(refused);
    } else if (source_.file.empty() || saveConfig(source_, exported_->bytes)) {
        if (source_.file.empty()) {
            QApplication::clipboard()->setText(qt(exported_->rewrite.text));
        }
        accept();
        emit written(source_, *exported_);
    } else {
        save_->setEnabled(false);
        source_ = readConfigSource(source_.file);
        outcome_->setText(
            tr("Another program has changed %1, so nothing was saved. This is the difference now.")
                .arg(name()));
        save_->setEnabled(prepare());
    }
} catch (const std::exception& error) {
    outcome_->setText(tr("Not saved: %1.").arg(qt(causeOf(error))));
}

} // namespace lrlab::ui
