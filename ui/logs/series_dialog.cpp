#include "ui/logs/series_dialog.h"

#include "core/schema/field_text.h"
#include "ui/base/qt_text.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/form.h"

#include <QLineEdit>
#include <QListWidget>

namespace lrlab::ui {
namespace {

/// No series' name has a zero byte.
constexpr QChar betweenParts{0};

QString joinedNames(const Strings& names, const QString& between) {
    QStringList parts;
    std::ranges::transform(names, std::back_inserter(parts),
                           [](const std::string& name) { return qt(name); });
    return parts.join(between);
}

} // namespace

SeriesDialog::SeriesDialog(LogPtr log, LogFollower& follower, QWidget* parent)
    : QDialog(parent), log_(std::move(log)), follower_(follower), form_(new Form(QBoxLayout::TopToBottom)),
      lanes_(new QListWidget) {
    setObjectName("seriesDialog");
    setWindowTitle(tr("Series of %1").arg(qt(log_->content().facts().title)));
    lanes_->setObjectName("logLanes");
    lanes_->setAccessibleName(tr("Series with a lane"));
    lanes_->setUniformItemSizes(true);
    auto* filter = new QLineEdit;
    filter->setObjectName("seriesFilter");
    filter->setProperty("role", "field");
    filter->setAccessibleName(tr("Filter"));
    filter->setPlaceholderText(tr("Filter by name"));
    QStringList lines;
    for (const std::string& notice : log_->content().notices()) {
        lines << sentence(qt(notice)) + '.';
    }
    QLabel* notices = makeLabel("warning", lines.join('\n'));
    notices->setObjectName("logNotices");
    notices->setWordWrap(true);
    QPushButton* close = makeButton("closeSeries", "primary", tr("Close"), tr("Keeps these choices"));

    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {16, 14, 16, 14}, 8, this);
    for (QWidget* part :
         std::initializer_list<QWidget*>{form_, makeHeading(tr("Lanes")), filter, lanes_, notices}) {
        column->addWidget(part, part == lanes_ ? 1 : 0);
    }
    column->addLayout(makeButtonRow({close}));
    notices->setHidden(lines.isEmpty());
    showRows();
    listLanes();
    resize(QSize(fontMetrics().averageCharWidth() * 76, 560).boundedTo(parent->size()));

    connect(close, &QPushButton::clicked, this, &QDialog::accept);
    connect(filter, &QLineEdit::textChanged, this, [this](const QString& part) {
        for (int row = 0; row < lanes_->count(); ++row) {
            lanes_->setRowHidden(row, !lanes_->item(row)->text().contains(part, Qt::CaseInsensitive));
        }
    });
    connect(lanes_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        Strings names = log_->roles().of(Meaning::Other);
        std::erase(names, item->text().toStdString());
        if (item->checkState() == Qt::Checked) {
            names.push_back(item->text().toStdString());
        }
        log_->settings.choices.of(Meaning::Other) = std::move(names);
        apply();
    });
}

// A field that loses the focus from here on would refresh a dialog that is gone.
SeriesDialog::~SeriesDialog() { form_->setRows({}); }

void SeriesDialog::apply() {
    follower_.refresh();
    showRows();
}

FormRow SeriesDialog::roleRow(Meaning meaning, const QString& id, const QString& label) {
    FormRow row{.id = id,
                .type = FormRow::Type::Choice,
                .label = label,
                .help = tr("Which of the log's series this is."),
                .value = joinedNames(log_->roles().of(meaning), betweenParts),
                .choices = {{"", tr("None"), {}}}};
    if (const Strings parts = rolesOf(log_->content()).of(meaning); parts.size() > 1) {
        row.choices.append({joinedNames(parts, betweenParts), joinedNames(parts, " + "), {}});
    }
    // Those whose names say so come first.
    for (const bool isLikely : {true, false}) {
        for (const LoggedSeries& series : log_->content().allSeries()) {
            if ((series.meaning == meaning) == isLikely) {
                row.choices.append({qt(series.name), qt(series.name), {}});
            }
        }
    }
    row.commit = [this, meaning](const QString& value) {
        Strings names;
        for (const QString& name : value.split(betweenParts, Qt::SkipEmptyParts)) {
            names.push_back(name.toStdString());
        }
        log_->settings.choices.of(meaning) = std::move(names);
        apply();
    };
    return row;
}

void SeriesDialog::addEpochRows(std::vector<FormRow>& rows) {
    LogChoices& choices = log_->settings.choices;
    rows.push_back({.id = "logCountsEpochs",
                    .type = FormRow::Type::Choice,
                    .label = tr("It counts"),
                    .help = tr("Some loops give a logger the epoch as its step."),
                    .value = log_->roles().countsEpochs ? "epochs" : "steps",
                    .choices = {{"steps", tr("Steps"), {}}, {"epochs", tr("Epochs"), {}}},
                    .commit = [this, &choices](const QString& unit) {
                        choices.countsEpochs = unit == "epochs";
                        apply();
                    }});
    if (log_->roles().countsEpochs || std::ranges::any_of(log_->content().allSeries(), &LoggedSeries::lags)) {
        rows.push_back({.id = "logEpochSteps",
                        .label = tr("Epoch steps"),
                        .help = tr("The updates in one of this run's epochs."),
                        .value = choices.epochSteps ? qt(grouped(*choices.epochSteps)) : QString(),
                        .placeholder = tr("as in the design"),
                        .commit = [this, &choices](const QString& text) {
                            choices.epochSteps = text.trimmed().isEmpty()
                                                     ? std::nullopt
                                                     : std::optional(typedSteps(text.toStdString()));
                            apply();
                        }});
    }
}

void SeriesDialog::showRows() {
    std::vector<FormRow> rows{roleRow(Meaning::Rate, "logRate", tr("Rate")),
                              roleRow(Meaning::Loss, "logLoss", tr("Loss")),
                              roleRow(Meaning::ValidationLoss, "logValidationLoss", tr("Val loss")),
                              roleRow(Meaning::Accuracy, "logAccuracy", tr("Accuracy"))};
    addEpochRows(rows);
    form_->setRows(rows);
}

void SeriesDialog::listLanes() {
    for (const LoggedSeries& series : log_->content().allSeries()) {
        auto* item = new QListWidgetItem(qt(series.name), lanes_);
        item->setCheckState(std::ranges::count(log_->roles().of(Meaning::Other), series.name) > 0
                                ? Qt::Checked
                                : Qt::Unchecked);
    }
    lanes_->sortItems();
}

} // namespace lrlab::ui
