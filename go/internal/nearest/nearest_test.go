package nearest

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func TestTyposAreRankedAndDistantNamesLeftOut(t *testing.T) {
	t.Parallel()
	names := strings.Fields("id paid order_items shop_orders borders Orders customers 订单明细")
	for wanted, want := range map[string]string{
		"ORDERS":                   "Orders borders shop_orders",
		"order":                    "Orders borders order_items",
		"custmers":                 "customers",
		"id":                       "id",
		"订单名细":                     "订单明细",
		"invoices":                 "",
		strings.Repeat("x", 1<<20): "",
	} {
		ranked := Rank(names, 3, func(name string) (Distance, bool) {
			distance := Between(wanted, name)
			return distance, distance.IsTypoOf(wanted)
		})
		assert.Equal(t, strings.Join(ranked, " "), want, "%.20s", wanted)
	}
}

func TestAnItemIsAsNearAsItsNearestName(t *testing.T) {
	t.Parallel()
	assert.Equal(t, Between("prod", "shop_1x2_prod", "staging"), Distance{Slips: 1, Edits: 9})
	assert.Equal(t, Between("prod", "shop_1x2_prod", "Prod"), Distance{})
}
