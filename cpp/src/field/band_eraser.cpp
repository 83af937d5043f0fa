#include "field/band_eraser.hpp"

#include <algorithm>
#include <cmath>

namespace gbhlfd {

BandEraser::BandEraser(Size size)
    : log_gains_(frames - 1, std::vector<float>(size.height + size.width)),
      factors_(log_gains_.front()),
      later_(size) {}

void BandEraser::apply(const Plane& in, Plane& out) const {
    const float* of_columns = factors_.data() + in.height();
    for (int y = 0; y < in.height(); ++y) {
        const float of_row = factors_[y];
        std::transform(in.row(y), in.row(y) + in.width(), of_columns, out.row(y),
                       [of_row](float value, float of_column) {
                           return std::min(value * of_row * of_column, 255.F);
                       });
    }
}

const Plane& BandEraser::erase(Plane& earlier, const Plane& later,
                               const std::vector<float>& row_gains,
                               const std::vector<float>& column_gains) {
    for (std::size_t line = 0; line < factors_.size(); ++line) {
        float sum = 0;
        for (int age = 0; age < known_; ++age) {
            sum += static_cast<float>(known_ - age) * log_gains_[age][line];
        }
        factors_[line] = std::exp(sum / static_cast<float>(known_ + 1));
    }
    // At a switch of light they are one plane, so `earlier` must change last.
    apply(later, later_);
    apply(earlier, earlier);

    std::rotate(log_gains_.rbegin(), log_gains_.rbegin() + 1, log_gains_.rend());
    known_ = std::min(known_ + 1, frames - 1);
    const auto logarithm = [](float gain) { return std::log(gain); };
    const auto columns =
        std::transform(row_gains.begin(), row_gains.end(), log_gains_.front().begin(), logarithm);
    std::transform(column_gains.begin(), column_gains.end(), columns, logarithm);
    return later_;
}

}  // namespace gbhlfd
