package dynamo

import (
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"feedme/shared/store/table"
)

// condition spells a guard so that an expired item counts as absent.
func condition(c table.Condition, now time.Time) (*string, attributes) {
	switch c {
	case table.Always:
		return nil, nil
	case table.Absent:
		return aws.String("attribute_not_exists(p) OR x <= :now"), attributes{":now": number(now.Unix())}
	default:
		return aws.String("v = :v AND (attribute_not_exists(x) OR x > :now)"),
			attributes{":v": number(int64(c)), ":now": number(now.Unix())}
	}
}

// addition spells an Add. Counters' names go in placeholders, so they may hold anything.
func addition(it table.Item) *types.Update {
	u := &types.Update{Key: encodeKey(it.Key), ExpressionAttributeValues: attributes{}}
	var terms []string
	if len(it.Counters) == 0 && it.Version == 0 { // an update must say something, and this changes nothing
		terms = []string{"v :0"}
		u.ExpressionAttributeValues[":0"] = number(0)
	} else if len(it.Counters) > 0 {
		u.ExpressionAttributeNames = map[string]string{}
	}
	for name, n := range it.Counters {
		i := strconv.Itoa(len(terms))
		u.ExpressionAttributeNames["#"+i] = counterPrefix + name
		u.ExpressionAttributeValues[":"+i] = number(n)
		terms = append(terms, "#"+i+" :"+i)
	}
	var clauses, sets []string
	if it.Version != 0 {
		sets, u.ExpressionAttributeValues[":v"] = append(sets, "v = :v"), number(it.Version)
	}
	if !it.Expires.IsZero() {
		sets, u.ExpressionAttributeValues[":x"] = append(sets, "x = :x"), number(it.Expires.Unix())
	}
	if len(terms) > 0 {
		clauses = append(clauses, "ADD "+strings.Join(terms, ", "))
	}
	if len(sets) > 0 {
		clauses = append(clauses, "SET "+strings.Join(sets, ", "))
	}
	u.UpdateExpression = aws.String(strings.Join(clauses, " "))
	return u
}

// keyCondition selects a partition's sort keys between inclusive bounds, either of which may be open.
func keyCondition(partition, from, to string) (*string, attributes) {
	expression, values := "p = :p", attributes{":p": text(partition)}
	switch {
	case from != "" && to != "":
		expression += " AND s BETWEEN :from AND :to"
		values[":from"], values[":to"] = text(from), text(to)
	case from != "":
		expression += " AND s >= :from"
		values[":from"] = text(from)
	case to != "":
		expression += " AND s <= :to"
		values[":to"] = text(to)
	}
	return &expression, values
}
