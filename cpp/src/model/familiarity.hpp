#pragma once

#include <cstddef>
#include <vector>

#include "encode/codebooks.hpp"
#include "encode/tensor.hpp"
#include "simd/aligned.hpp"

// A classifier says which class a vector is nearest to, even if it is far from them all. So a class
// has a prototype for its moving windows and one for its still ones. A vector's gist u is its
// sum with its mirror image, in the values that those prototypes use, at unit length. A prototype
// is scaled so that u . prototype is 1 where u is only just familiar, and the class's log-odds fall
// by
//
//   doubt = 10 max(1 - u . prototype, 0)
namespace gbhlfd {

/// It borrows its prototypes from tensors that must outlive it, as must the codebooks.
class Familiarity {
  public:
    /// What of a vector is compared with the prototypes.
    struct Gist {
        simd::Aligned<float> values;
        float length = 0;
        bool moved = false;
    };

    /// Throws ModelError unless the tensors fit these sizes.
    Familiarity(const Tensors& tensors, const Codebooks& codebooks, std::size_t classes);

    [[nodiscard]] bool has_prototype(std::size_t label, bool moved) const {
        return (moved ? moving_ : still_).rows[label] != nullptr;
    }
    /// Allocates nothing if `gist` has room for a vector.
    void look_at(const float* vector, bool moved, Gist& gist) const;
    /// Zero if the class has no such prototype.
    [[nodiscard]] float doubt(const Gist& gist, std::size_t label) const;

  private:
    struct Prototypes {
        Prototypes(const Tensors& tensors, const char* name, std::size_t inputs,
                   std::size_t classes);

        std::vector<const float*> rows;
        /// 1 where some row is not zero, and 0 elsewhere.
        std::vector<float> used;
    };

    const Codebooks* codebooks_;
    Prototypes moving_;
    Prototypes still_;
};

}  // namespace gbhlfd
