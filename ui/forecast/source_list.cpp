#include "ui/forecast/source_list.h"

#include "core/analysis/seed_results.h"
#include "ui/base/qt_text.h"
#include "ui/lab/run_text.h"
#include "ui/widgets/basics.h"

#include <QHeaderView>

namespace lrlab::ui {

SourceList::SourceList(Lab& lab) : lab_(lab) {
    setObjectName("forecastSources");
    setAccessibleName(tr("Runs to learn from"));
    setColumnCount(2);
    setHeaderHidden(true);
    setRootIsDecorated(false);
    setSelectionMode(NoSelection);
    setTextElideMode(Qt::ElideMiddle);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    connect(this, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
        const int number = numbers_.at(static_cast<std::size_t>(indexOfTopLevelItem(item)));
        if (lab_.runs().entry(number)) {
            lab_.runs().editCard(number, [ticked = item->checkState(0) == Qt::Checked](RunCard& card) {
                card.teaches = ticked;
                card.visible |= ticked;
            });
        }
    });
}

void SourceList::describe(QTreeWidgetItem& item, const RunEntry& entry) const {
    item.setText(0, QString("#%1  %2").arg(entry.number).arg(runTitle(entry)));
    item.setIcon(0, swatch(runColor(lab_, entry)));
    item.setCheckState(0, entry.teaches ? Qt::Checked : Qt::Unchecked);
    item.setToolTip(0, toolTipText(runTitle(entry) + '\n' + setupText(entry)));
    item.setText(1, {});
    item.setToolTip(1, {});
    const Predictor* predictor = lab_.forecaster().predictor();
    for (const RunFit& fit : predictor ? std::span(predictor->runFits()) : std::span<const RunFit>()) {
        if (fit.run->number == entry.number) {
            item.setText(1, qt(gapText(fit.leftOutError, 1)));
            item.setToolTip(1, tr("The fit is off by %1 on average, and by %2 on what is left out of it")
                                   .arg(qt(gapText(fit.error, 2)), qt(gapText(fit.leftOutError, 2))));
        }
    }
}

void SourceList::refresh() {
    constexpr int mostRows = 5;
    const QSignalBlocker quiet(this);
    std::vector<int> numbers;
    for (const RunEntry& entry : lab_.runs()) {
        if (canTeach(entry)) {
            numbers.push_back(entry.number);
        }
    }
    if (std::exchange(numbers_, numbers) != numbers) {
        clear();
        std::ranges::for_each(numbers, [this](int) { addTopLevelItem(new QTreeWidgetItem); });
    }
    for (int row = 0; const int number : numbers) {
        describe(*topLevelItem(row++), *lab_.runs().entry(number));
    }
    setVisible(!numbers.empty());
    setFixedHeight(std::min(topLevelItemCount(), mostRows) * std::max(0, sizeHintForRow(0)) +
                   2 * frameWidth());
}

} // namespace lrlab::ui
