// Plays protocol/vectors.json. Each step finds its method and fills its keys by reflection, so a new one needs no code here.

using System.Collections;
using System.Globalization;
using System.Reflection;
using System.Text.Json;
using System.Text.Json.Nodes;
using MessagePack;

namespace Footing.Tests;

public sealed class VectorsTests
{
    private static readonly JsonNode Vectors = JsonNode.Parse(File.ReadAllText($"{AppContext.BaseDirectory}/vectors.json"))!;

    private readonly Dictionary<long, Watch> watches = [];
    private FootingClient client = null!;
    private bool gathers, knowsEveryKey;

    /// <summary>A subscription, with what it should have in range, and what it has.</summary>
    private sealed record Watch(Subscription Subscription, Dictionary<long, JsonNode> Sent, Dictionary<long, PositionRow> Taken);

    [Theory]
    [InlineData("steps", false, false)]
    [InlineData("steps", true, true)]
    [InlineData("later", true, true)]
    public async Task Typed_calls_send_the_vectors_requests_and_understand_their_answers(string list, bool gathered, bool byteByByte)
    {
        (gathers, knowsEveryKey) = (gathered, list == "steps");
        JsonNode[] steps = [.. Vectors[list]!.AsArray()!];
        using var mock = new Mock { Hello = null, Serve = PlayDaemon(steps, byteByByte) };
        using var connected = client = await FootingClient.ConnectAsync(OptionsFor(mock.Address) with { Token = (string?)Vectors["token"], AutoFlush = false });
        Same(steps[0]["result"], client.Hello, "hello");
        List<Task> overtaken = [];
        foreach (var step in steps.Skip(1))
        {
            overtaken.Add(Perform(step));
            if (step["overtaken"] is not null) continue;
            await Task.WhenAll(overtaken);
            CheckStreams(step);
        }
        await Until(() => mock.Calls.Count == steps.Length);
        foreach (var (step, call) in steps.Zip(mock.Calls))
        {
            Assert.Equal(((long)step["msgid"]!, (string)step["method"]!), (Convert.ToInt64(call.Msgid, null), call.Method));
            Same(step["params"], call.Keys, $"the request of \"{step["name"]}\"");
        }
    }

    private static Action<Heard> PlayDaemon(JsonNode[] steps, bool byteByByte)
    {
        var (next, held) = (0, "");
        return call =>
        {
            var step = steps[next++];
            string response = (string)step["response"]!, hex = string.Concat(step["notifications"]!.AsArray().Select(each => (string)each!["bytes"]!));
            (hex, held) = step["overtaken"] is null ? (hex + response + held, "") : (hex, response);
            foreach (byte[] piece in Convert.FromHexString(hex).Chunk(byteByByte ? 1 : int.MaxValue)) call.Peer.Write(piece);
        };
    }

    private async Task Perform(JsonNode step)
    {
        var (name, method, keys) = ((string)step["name"]!, (string)step["method"]!, step["params"]!.AsObject());
        if (step["error"] is { } refusal)
        {
            // Some steps send what no type can hold.
            var error = await Assert.ThrowsAsync<FootingException>(() => Typed(method, keys) ?? Untyped(method, keys));
            Assert.Equal(((string)refusal["code"]!, (string)refusal["message"]!), (error.Code, error.Message));
        }
        else if (method == "unsubscribe")
        {
            watches.Remove((long)keys["sub"]!, out var watch);
            if (keys["world"] is null) watch!.Subscription.Dispose();
            else Same(step["result"], await Untyped(method, keys), name);
        }
        else if (gathers && Gathered(method, keys) is { Length: > 0 } rows)
        {
            Same(step["result"]!["rows"], await Task.WhenAll(rows), name);
        }
        else
        {
            object? result = await (Typed(method, keys) ?? throw new MissingMethodException(name));
            if (result is Subscription subscription) watches[(long)step["result"]!["sub"]!] = new(subscription, [], []);
            else Same(step["result"], result, name);
        }
    }

    private Task<object?> Untyped(string method, JsonObject keys)
    {
        var plain = MessagePackSerializer.Deserialize<Dictionary<string, object?>>(MessagePackSerializer.ConvertFromJson(keys.ToJsonString()));
        return client.CallAsync(method, plain);
    }

    private Task<object?>[]? Gathered(string method, JsonObject keys)
    {
        var call = typeof(World).GetMethod($"{Pascal(method)}Async");
        if (call?.GetParameters() is not [{ ParameterType: { IsValueType: true } row }] || keys["rows"] is not JsonArray rows) return null;
        var world = client.World((string)keys["world"]!);
        Task<object?>[] results = [.. rows.Select(each => Outcome(call.Invoke(world, [Build(row, each)])))];
        client.Flush();
        return results;
    }

    /// <summary>Calls the first form of the method whose type has those keys. Null if none has.</summary>
    private Task<object?>? Typed(string method, JsonObject given)
    {
        var keys = given.DeepClone().AsObject();
        bool inWorld = keys["world"] is not null && typeof(FootingClient).GetMethod($"{Pascal(method)}Async") is null;
        object target = inWorld ? client.World((string)keys["world"]!) : client;
        if (inWorld) keys.Remove("world");
        string stem = Pascal(inWorld && method.StartsWith("world.", StringComparison.Ordinal) ? method[6..] : method);
        foreach (string form in new[] { "", "Many", "Rows" })
        {
            var call = target.GetType().GetMethod($"{stem}{form}Async");
            if (call?.GetParameters() is not [.. var first, { HasDefaultValue: true }]) continue;
            try
            {
                object?[] request = [.. first.Select(each => Build(each.ParameterType, keys))];
                if (request.Length > 0 || keys.Count == 0) return Outcome(call.Invoke(target, [.. request, CancellationToken.None]));
            }
            catch (Exception misfit) when (misfit is JsonException or InvalidOperationException) { }
        }
        return null;
    }

    private static async Task<object?> Outcome(object? task)
    {
        await (Task)task!;
        return task.GetType().GetProperty("Result")!.GetValue(task);
    }

    private static string Pascal(string name) => string.Concat(name.Split('.', '_').Select(word => char.ToUpperInvariant(word[0]) + word[1..]));

    private static PropertyInfo[] Places(Type row) => [.. row.GetProperties().Where(each => each.CanWrite)];

    private static bool Is(Type type, Type generic) => type.IsGenericType && type.GetGenericTypeDefinition() == generic;

    private static object? Build(Type type, JsonNode? json)
    {
        if (json is null) return null;
        type = Nullable.GetUnderlyingType(type) ?? type;
        if (Is(type, typeof(OneOf<,>)))
        {
            var (first, second) = (type.GenericTypeArguments[0], type.GenericTypeArguments[1]);
            bool isFirst = json is JsonValue == (first.IsPrimitive || first == typeof(string));
            return Activator.CreateInstance(type, isFirst, isFirst ? Build(first, json) : null, isFirst ? null : Build(second, json));
        }
        if (json is JsonValue) return json.Deserialize(type);
        if (type.GetElementType() is { } item)
        {
            var items = Array.CreateInstance(item, json.AsArray().Count);
            for (int i = 0; i < items.Length; i++) items.SetValue(Build(item, json[i]), i);
            return items;
        }
        object made = Activator.CreateInstance(type, nonPublic: true)!;
        var members = json is JsonArray row
            ? row.Select((value, i) => (Places(type).ElementAtOrDefault(i), value))
            : json.AsObject().Select(pair => (type.GetProperty(Pascal(pair.Key)), pair.Value));
        foreach (var (member, value) in members)
            (member ?? throw new JsonException()).SetValue(made, Build(member.PropertyType, value));
        return made;
    }

    private void Same(JsonNode? json, object? value, string where)
    {
        object? Member(string name) => value!.GetType().GetProperty(name)!.GetValue(value);
        if (json is null || value is null)
            Assert.True(json is null && value is null, $"{where}: {value} is not {json}");
        else if (Is(value.GetType(), typeof(OneOf<,>)))
            Same(json, Member((bool)Member("IsFirst")! ? "First" : "Second"), where);
        else if (Is(value.GetType(), typeof(Outcome<>)) && json["error"] is null)
            Same(json, Member("Result"), where);
        else if (json is JsonObject map)
            SameMap(map, value, where);
        else if (json is JsonArray list)
            SameList(list, value, where);
        else
            Assert.True(json.GetValueKind() == JsonValueKind.Number
                ? value is not (string or bool) && (double)json == Convert.ToDouble(value, CultureInfo.InvariantCulture)
                : Equals(json.Deserialize(value.GetType()), value), $"{where}: {value} is not {json}");
    }

    private void SameMap(JsonObject map, object value, string where)
    {
        if (value is IDictionary sent)
            Assert.All(sent.Keys.Cast<string>(), key => Assert.True(map.ContainsKey(key), $"{where} has {key} too"));
        foreach (var (key, each) in map)
        {
            var member = value.GetType().GetProperty(Pascal(key));
            if (value is IDictionary plain) Same(each, plain[key], $"{where}.{key}");
            else if (member is not null) Same(each, member.GetValue(value), $"{where}.{key}");
            else Assert.False(knowsEveryKey, $"{where} lacks {key}");
        }
    }

    private void SameList(JsonArray list, object value, string where)
    {
        object?[] items = value is Array array ? [.. array] : [.. Places(value.GetType()).Select(place => place.GetValue(value))];
        Assert.True(value is Array ? items.Length == list.Count : items.Length >= list.Count || !knowsEveryKey, where);
        for (int i = 0; i < items.Length; i++)
            if (knowsEveryKey || items[i] is not null) Same(list.ElementAtOrDefault(i), items[i], $"{where}[{i}]");
    }

    private void CheckStreams(JsonNode step)
    {
        string name = (string)step["name"]!;
        foreach (var (sub, (subscription, sent, taken)) in watches)
        {
            JsonNode[] Notified(string method) => [.. step["notifications"]!.AsArray()
                .Where(each => (string)each!["method"]! == method && (long)each["params"]!["sub"]! == sub).Select(each => each!["params"]!)];
            foreach (var keys in Notified("positions"))
            {
                foreach (var id in keys["gone"]!.AsArray()) sent.Remove((long)id!);
                foreach (var row in keys["rows"]!.AsArray()) sent[(long)row![0]!] = row;
            }
            foreach (var keys in Notified("unsubscribed"))
            {
                Assert.Equal((string?)keys["reason"], subscription.Ending);
                sent.Clear();
            }
            if (subscription.TryTakePositions(out var update))
            {
                Assert.All(update.Gone, id => Assert.True(taken.Remove(id)));
                Assert.All(update.Rows, row => Assert.True(taken.ContainsKey(row.Id) || update.Entered.Contains(row.Id)));
                foreach (var row in update.Rows) taken[row.Id] = row;
            }
            Assert.Equal(sent.Keys.Order(), taken.Keys.Order());
            foreach (var (id, row) in sent) Same(row, taken[id], name);

            var items = TakeEvents(subscription);
            JsonArray events = [.. Notified("events").SelectMany(keys => keys["events"]!.AsArray()).Select(each => each!.DeepClone())];
            Same(events, items.Select(item => item.Event).OfType<WorldEvent>().ToArray(), name);
            Assert.Equal(Notified("events").Sum(keys => (long)keys["lost"]!), items.Sum(item => item.Lost));
        }
    }
}
