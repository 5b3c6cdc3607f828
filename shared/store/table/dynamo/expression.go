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
	names := map[string]string{}
	values := attributes{}
	var adds []string
	for name, n := range it.Counters {
		i := strconv.Itoa(len(adds))
		names["#"+i] = counterPrefix + name
		values[":"+i] = number(n)
		adds = append(adds, "#"+i+" :"+i)
	}
	if len(adds) == 0 && it.Version == 0 { // an update must say something, and this changes nothing
		values[":0"] = number(0)
		adds = append(adds, "v :0")
	}
	var sets []string
	if it.Version != 0 {
		values[":v"] = number(it.Version)
		sets = append(sets, "v = :v")
	}
	if !it.Expires.IsZero() {
		values[":x"] = number(it.Expires.Unix())
		sets = append(sets, "x = :x")
	}

	var clauses []string
	if len(adds) > 0 {
		clauses = append(clauses, "ADD "+strings.Join(adds, ", "))
	}
	if len(sets) > 0 {
		clauses = append(clauses, "SET "+strings.Join(sets, ", "))
	}
	update := &types.Update{
		Key:                       encodeKey(it.Key),
		UpdateExpression:          aws.String(strings.Join(clauses, " ")),
		ExpressionAttributeValues: values,
	}
	if len(names) > 0 { // DynamoDB refuses an empty map
		update.ExpressionAttributeNames = names
	}
	return update
}

// keyCondition selects a partition's sort keys between inclusive bounds, either of which may be open.
func keyCondition(partition, from, to string) (*string, attributes) {
	expression := "p = :p"
	values := attributes{":p": text(partition)}
	switch {
	case from != "" && to != "":
		expression += " AND s BETWEEN :from AND :to"
		values[":from"] = text(from)
		values[":to"] = text(to)
	case from != "":
		expression += " AND s >= :from"
		values[":from"] = text(from)
	case to != "":
		expression += " AND s <= :to"
		values[":to"] = text(to)
	}
	return &expression, values
}
